#include "sdk/storage/segment.hpp"

#include <utility>

#include "core/buffer_pool.hpp"
#include "formats/nexus.hpp"
#include "sdk/measurement/seed_table.hpp"
#include "sdk/measurement/stamps.hpp"
#include "sdk/storage/attributes.hpp"

namespace albedo::storage {
namespace {

using formats::Hdf5Node;

std::string entry_name(std::size_t number) {
    return fmt::format("capture_{:06}", number);
}

void members(auto& info, const auto& visit) {
    visit("number", info.number);
    visit("trigger", info.trigger);
    visit("time", info.time);
    visit("calibration", info.calibration);
    visit("simulated", info.simulated);
    visit("empty", info.empty);
    visit("unchanged", info.unchanged);
    visit("edge_objects", info.edge_objects);
    visit("rejected_objects", info.rejected_objects);
    visit("missed_triggers", info.missed_triggers);
    visit("retries", info.retries);
    visit("reopenings", info.reopenings);
    visit("rejected_scans", info.rejected_scans);
}

void write_tray(const Hdf5Node& entry, const CaptureData& capture) {
    const imaging::Image& image = capture.image.value();
    const Hdf5Node counts =
        formats::add_data(entry, "raw", "counts", image.info.axis, 0, 3)
            .add<std::uint16_t>("counts", {capture.counts.get(), image.bands() * image.frame().pixels()},
                                {image.bands(), static_cast<std::size_t>(image.info.height),
                                 static_cast<std::size_t>(image.info.width)});
    counts.set("units", "counts");
    counts.set("interpretation", "image");
    entry["raw"].add<std::uint16_t>(
        "repeat", {capture.counts.get() + image.bands() * image.frame().pixels(), image.frame().pixels()},
        {static_cast<std::size_t>(image.info.height), static_cast<std::size_t>(image.info.width)});

    std::vector<float> points;
    std::vector<double> lengths;
    for (const Seed& seed : capture.seeds) {
        for (const Point point : seed.outline)
            points.insert(points.end(), {static_cast<float>(point.x), static_cast<float>(point.y)});
        lengths.push_back(static_cast<double>(seed.outline.size()));
    }
    const Hdf5Node outlines = entry.add_group("outlines");
    outlines.set("NX_class", "NXcollection");
    outlines.add<float>("points", points, {points.size() / 2, 2}).set("units", "pixel");
    outlines.add("lengths", lengths);
}

void read_tray(const Hdf5Node& entry, CaptureData& capture) {
    const HeadCalibration& head = *capture.calibration->head();
    const std::size_t pixels = Region{0, 0, head.width, head.height}.pixels();
    const std::size_t size = head.bands.size() * pixels;
    const auto counts = BufferPool(0).take<std::uint16_t>(size + pixels);
    entry["raw/counts"].read(std::span(counts.get(), size));
    entry["raw/repeat"].read(std::span(counts.get() + size, pixels));
    capture.counts = counts;
    capture.image = calibrated_image(capture.calibration, counts);

    const std::vector<float> points = entry["outlines/points"].values<float>();
    std::vector<double> lengths(capture.seeds.size());
    entry["outlines/lengths"].read<double>(lengths);
    for (std::size_t seed = 0, at = 0; seed < lengths.size(); ++seed)
        for (auto& outline = capture.seeds[seed].outline;
             static_cast<double>(outline.size()) < lengths[seed] && at + 1 < points.size(); at += 2)
            outline.push_back({points[at], points[at + 1]});
}

Hdf5Node add_interferogram_data(const Hdf5Node& entry, const calibration::ScanFormat& format) {
    std::vector<double> path(format.points);
    for (std::size_t i = 0; i < path.size(); ++i) path[i] = static_cast<double>(i) * format.path_step_cm;
    Hdf5Node raw = entry.add_group("raw");
    raw.set("NX_class", "NXdata");
    raw.set("signal", "counts");
    raw.set_list("axes", {".", "path"});
    raw.add("path", path).set("units", "cm");
    return raw;
}

void write_kernel(const Hdf5Node& entry, const CaptureData& capture) {
    const calibration::ScanCorrection* interferometer = capture.calibration->interferometer();
    const Hdf5Node raw = interferometer
                             ? add_interferogram_data(entry, interferometer->references().format)
                             : formats::add_data(entry, "raw", "counts", capture.scans->axis, 1, 2);
    const std::size_t scans = capture.scans->directions.size();
    raw.add("direction", capture.scans->directions);
    const Hdf5Node counts =
        raw.add<double>("counts", capture.scans->counts, {scans, capture.scans->counts.size() / scans});
    counts.set("units", !interferometer && capture.calibration->spectra()->format.absorbance ? "absorbance"
                                                                                             : "counts");
    counts.set("interpretation", "spectrum");
}

}  // namespace

void write_segment(std::span<const Capture> captures, const Path& path) {
    Hdf5Node::create(path, false, [&](const Hdf5Node& root) {
        formats::stamp(root, "segment");
        root.set("first", static_cast<double>(captures.front().info().number));
        root.set("captures", static_cast<double>(captures.size()));
        for (const Capture& capture : captures) {
            const Hdf5Node entry = formats::add_entry(root, entry_name(capture.info().number),
                                                      capture.seeds().empty() ? "raw" : "seeds");
            members(capture.info(), AttributeWriter{entry});
            entry.set("start_time", iso_time(capture.info().time));
            entry.set("seeds", static_cast<double>(capture.seeds().size()));
            formats::add_table(entry, "seeds", capture.table());
            (capture.has_image() ? write_tray : write_kernel)(entry, capture.data());
        }
    });
}

Segment::Segment(const Path& path) : root_(Hdf5Node::open(path)) {
    if (formats::kind_of(root_) != "segment") fail(ErrorCode::format, "it is not part of a run");
    first_ = static_cast<std::size_t>(root_.number("first"));
    end_ = first_ + static_cast<std::size_t>(root_.number("captures"));
}

Hdf5Node Segment::entry(std::size_t number) const {
    return root_[entry_name(number)];
}

CaptureInfo Segment::info(std::size_t number) const {
    CaptureInfo result;
    members(result, AttributeReader{entry(number)});
    return result;
}

std::size_t Segment::seed_count(std::size_t number) const {
    return static_cast<std::size_t>(entry(number).number("seeds"));
}

bool Segment::has_image(std::size_t number) const {
    return entry(number).has("outlines");
}

Table Segment::table(std::size_t number) const {
    return formats::read_table(entry(number)["seeds"]);
}

CaptureData Segment::capture(std::size_t number, std::shared_ptr<const Calibration> calibration) const {
    CaptureData data{.info = info(number), .calibration = std::move(calibration), .table = table(number)};
    data.seeds = seeds_of(data.table);
    const Hdf5Node node = entry(number);
    if (data.calibration->head())
        read_tray(node, data);
    else
        data.scans = std::make_shared<const calibration::Scans>(calibration::Scans{
            node["raw/counts"].values<double>(), node["raw/direction"].values<std::uint8_t>(),
            data.calibration->spectra() ? data.calibration->axis() : Axis()});
    return data;
}

}  // namespace albedo::storage
