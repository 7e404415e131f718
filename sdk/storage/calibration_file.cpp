#include "sdk/storage/calibration_file.hpp"

#include <algorithm>
#include <utility>

#include "core/fail.hpp"
#include "formats/nexus.hpp"
#include "sdk/storage/attributes.hpp"

namespace albedo::storage {
namespace {

using calibration::ScanReferences;
using calibration::Warp;
using formats::Hdf5Node;
using formats::Shape;

void summary_members(auto& record, const auto& visit) {
    visit("id", record.info.id);
    visit("serial", record.info.serial);
    visit("time", record.info.time);
    visit("expires", record.info.expires);
    visit("temperature_celsius", record.info.temperature_celsius);
    visit("tolerance_kelvin", record.tolerance_kelvin);
    visit("reference_basis", record.info.reference_basis);
    visit("invalid", record.info.invalid);
    visit("mended", record.info.mended);
    visit("axis_scale", record.axis_scale);
    visit("mm_per_pixel", record.info.mm_per_pixel);
    visit("residual_px", record.info.residual_px);
}

void option_members(auto& options, const auto& visit) {
    visit("valid_hours", options.valid_hours);
    visit("accept_marks", options.accept_marks);
    visit("frames", options.frames);
    visit("scans", options.scans);
    visit("apodisation", options.apodisation);
    visit("phase", options.phase);
    visit("zero_filling", options.zero_filling);
    visit("dot_pitch_mm", options.certificates.dot_pitch_mm);
    visit("white_serial", options.certificates.white_serial);
    visit("dark_serial", options.certificates.dark_serial);
    visit("dots_serial", options.certificates.dots_serial);
}

void band_members(auto& band, const auto& visit) {
    visit("led", band.strobe.led);
    visit("pulse_us", band.strobe.pulse);
    visit("exposure_us", band.strobe.exposure);
    visit("unlit_level", band.unlit_level);
    visit("least_light", band.least_light);
    visit("counts_per_step", band.flat_field.counts_per_step);
    visit("saturation", band.flat_field.saturation);
    visit("white_reflectance", band.flat_field.white_reflectance);
    visit("dark_reflectance", band.flat_field.dark_reflectance);
}

void scan_members(auto& references, const auto& visit) {
    auto& format = references.format;
    visit("points", format.points);
    visit("path_step_cm", format.path_step_cm);
    visit("lowest_per_cm", format.lowest_per_cm);
    visit("highest_per_cm", format.highest_per_cm);
    visit("full_scale", format.full_scale);
    visit("directions", format.directions);
    visit("double_sided", format.double_sided);
    auto& transform = references.transform;
    visit("apodisation", transform.apodisation.window, calibration::windows);
    visit("half_width", transform.apodisation.half_width);
    visit("fft_size", transform.fft_size);
    visit("single_sided", transform.single_sided);
    visit("phase", transform.phase, calibration::phases);
    visit("phase_apodisation", transform.phase_apodisation.window, calibration::windows);
    visit("phase_half_width", transform.phase_apodisation.half_width);
}

void spectrum_members(auto& format, const auto& visit) {
    visit("absorbance", format.absorbance);
    visit("full_scale", format.full_scale);
}

Shape frame_shape(const HeadCalibration& head) {
    return {static_cast<std::size_t>(head.height), static_cast<std::size_t>(head.width)};
}

Shape warp_shape(const HeadCalibration& head) {
    return {static_cast<std::size_t>(Warp::nodes(head.height)),
            static_cast<std::size_t>(Warp::nodes(head.width))};
}

template <class T, class Values = std::vector<T>>
Values read_shaped(const Hdf5Node& dataset, const Shape& shape) {
    if (dataset.shape() != shape) fail(ErrorCode::format, "an array has the wrong shape");
    Values values(dataset.size());
    dataset.read(std::span(values));
    return values;
}

void write_certificate(const Hdf5Node& group, const Spectrum& spectrum) {
    group.add("axis", spectrum.axis.values).set("units", unit_name(spectrum.axis.unit));
    group.add("values", spectrum.values).set("quantity", quantity_name(spectrum.quantity));
}

Spectrum read_certificate(const Hdf5Node& group) {
    Spectrum spectrum;
    spectrum.axis.unit = unit_named(group["axis"].text("units"));
    spectrum.axis.values = group["axis"].values<double>();
    spectrum.quantity = quantity_named(group["values"].text("quantity"));
    spectrum.values = group["values"].values<double>();
    return spectrum;
}

template <class Map>
void write_map(const Hdf5Node& group, const Map& map) {
    std::vector<std::string> names;
    for (const auto& [name, value] : map) group.set(names.emplace_back(name), value);
    group.set_list("names", names);
}

template <class Map>
void read_map(const Hdf5Node& group, Map& map) {
    for (const std::string& name : group.list("names")) AttributeReader{group}(name.c_str(), map[name]);
}

void write_head(const Hdf5Node& group, const HeadCalibration& head) {
    group.set("width", head.width);
    group.set("height", head.height);
    group.add("wavelength", head.axis.values).set("units", "nm");
    group.set("unlit_per_us", head.unlit_per_us);
    group.add<float>("offset", head.offsets.at_zero, frame_shape(head));
    group.add<float>("offset_per_us", head.offsets.per_us, frame_shape(head));
    group.add("defects", std::vector<double>(head.defects.pixels.begin(), head.defects.pixels.end()));
    for (std::size_t number = 1; const BandCalibration& band : head.bands) {
        const Hdf5Node node = group.add_group(fmt::format("band_{:02}", number++));
        band_members(band, AttributeWriter{node});
        node.add<std::uint16_t>("white", band.flat_field.white, frame_shape(head));
        node.add<std::uint16_t>("dark", band.flat_field.dark, frame_shape(head));
        node.add<float>("shift_x", band.warp.shift_x, warp_shape(head));
        node.add<float>("shift_y", band.warp.shift_y, warp_shape(head));
        node.add("pulses_us", band.response.pulses_us);
        node.add("gains", band.response.gains);
    }
}

HeadCalibration read_head(const Hdf5Node& group) {
    HeadCalibration head{static_cast<int>(group.number("width")), static_cast<int>(group.number("height")),
                         Axis{AxisUnit::nanometre, group["wavelength"].values<double>()}};
    head.unlit_per_us = group.number("unlit_per_us");
    head.offsets.at_zero = read_shaped<float>(group["offset"], frame_shape(head));
    head.offsets.per_us = read_shaped<float>(group["offset_per_us"], frame_shape(head));
    head.defects = {head.width, head.height};
    for (const double pixel : group["defects"].values<double>()) {
        if (!(pixel >= 0 && pixel < 1.0 * head.width * head.height))
            fail(ErrorCode::format, "a defect lies off the sensor");
        head.defects.pixels.push_back(static_cast<std::size_t>(pixel));
    }
    head.bands.resize(head.axis.size());
    for (std::size_t number = 1; BandCalibration& band : head.bands) {
        const Hdf5Node node = group[fmt::format("band_{:02}", number++)];
        band_members(band, AttributeReader{node});
        band.flat_field.white =
            read_shaped<std::uint16_t, LargeVector<std::uint16_t>>(node["white"], frame_shape(head));
        band.flat_field.dark =
            read_shaped<std::uint16_t, LargeVector<std::uint16_t>>(node["dark"], frame_shape(head));
        band.warp = {read_shaped<float>(node["shift_x"], warp_shape(head)),
                     read_shaped<float>(node["shift_y"], warp_shape(head))};
        band.response.pulses_us = node["pulses_us"].values<double>();
        band.response.gains =
            read_shaped<double>(node["gains"], {std::max<std::size_t>(band.response.pulses_us.size(), 1)});
    }
    return head;
}

void write_spectrometer(const Hdf5Node& group, const ScanReferences& references) {
    scan_members(references, AttributeWriter{group});
    group.add("white_reflectance", references.white_reflectance);
    for (std::size_t direction = 0; direction < references.white.size(); ++direction) {
        const Hdf5Node node = group.add_group(fmt::format("direction_{}", direction));
        node.add("dark", references.dark[direction]);
        node.add("white", references.white[direction]).set("noise", references.white_noise[direction]);
    }
}

ScanReferences read_spectrometer(const Hdf5Node& group) {
    ScanReferences references;
    scan_members(references, AttributeReader{group});
    references.white_reflectance =
        read_shaped<double>(group["white_reflectance"], {references.axis().size()});
    for (int direction = 0; direction < references.format.directions; ++direction) {
        const Hdf5Node node = group[fmt::format("direction_{}", direction)];
        references.dark.push_back(read_shaped<double>(node["dark"], {references.format.points}));
        references.white.push_back(read_shaped<double>(node["white"], {references.format.points}));
        references.white_noise.push_back(node["white"].number("noise"));
    }
    return references;
}

void write_spectra(const Hdf5Node& parent, const calibration::SpectrumReferences& references) {
    const Hdf5Node group = formats::add_data(parent, "spectra", "white", references.axis, 0, 1);
    spectrum_members(references.format, AttributeWriter{group});
    group.add("nonlinearity", references.format.nonlinearity);
    group.add("white", references.white);
    group.add("dark", references.dark);
    group.add("white_reflectance", references.white_reflectance);
}

calibration::SpectrumReferences read_spectra(const Hdf5Node& group) {
    calibration::SpectrumReferences references;
    spectrum_members(references.format, AttributeReader{group});
    references.format.nonlinearity = group["nonlinearity"].values<double>();
    references.axis = formats::read_axis(group);
    references.white = read_shaped<double>(group["white"], {references.axis.size()});
    references.dark = read_shaped<double>(group["dark"], {references.axis.size()});
    references.white_reflectance = read_shaped<double>(group["white_reflectance"], {references.axis.size()});
    return references;
}

Calibration read(const Path& path, bool with_references) {
    return concerning(path.string(), [&] {
        const Hdf5Node root = Hdf5Node::open(path);
        if (formats::kind_of(root) != "calibration") fail(ErrorCode::format, "it is not a calibration");
        Calibration record{CalibrationInfo{.path = path.string()}};
        summary_members(record, AttributeReader{root});
        read_map(root["settings"], record.settings);
        read_map(root["figures"], record.info.figures);
        option_members(record.options, AttributeReader{root["options"]});
        record.options.certificates.white = read_certificate(root["options/white"]);
        record.options.certificates.dark = read_certificate(root["options/dark"]);
        if (with_references && root.has("head"))
            record.references = read_head(root["head"]);
        else if (with_references && root.has("spectra"))
            record.references = read_spectra(root["spectra"]);
        else if (with_references)
            record.references = calibration::ScanCorrection(read_spectrometer(root["spectrometer"]));
        return record;
    });
}

}  // namespace

void write_calibration(const Calibration& calibration, const Path& path) {
    Hdf5Node::create(path, false, [&](const Hdf5Node& root) {
        formats::stamp(root, "calibration");
        summary_members(calibration, AttributeWriter{root});
        write_map(root.add_group("settings"), calibration.settings);
        write_map(root.add_group("figures"), calibration.info.figures);
        const Hdf5Node options = root.add_group("options");
        option_members(calibration.options, AttributeWriter{options});
        write_certificate(options.add_group("white"), calibration.options.certificates.white);
        write_certificate(options.add_group("dark"), calibration.options.certificates.dark);
        if (const HeadCalibration* head = calibration.head())
            write_head(root.add_group("head"), *head);
        else if (const auto* spectra = calibration.spectra())
            write_spectra(root, *spectra);
        else
            write_spectrometer(root.add_group("spectrometer"), calibration.interferometer()->references());
    });
}

Calibration read_calibration_summary(const Path& path) {
    return read(path, false);
}

std::shared_ptr<const Calibration> read_calibration(const Path& path) {
    return std::make_shared<const Calibration>(read(path, true));
}

}  // namespace albedo::storage
