#include <algorithm>
#include <cmath>
#include <utility>

#include "albedo/files.hpp"
#include "core/fail.hpp"
#include "formats/png.hpp"
#include "imaging/crops.hpp"
#include "imaging/overlay.hpp"
#include "imaging/regions.hpp"
#include "sdk/backbones/features.hpp"
#include "sdk/measurement/seed_table.hpp"
#include "sdk/measurement/snapshot.hpp"

namespace albedo {
namespace {

Capture with_seeds(CaptureData data, imaging::FoundSeeds found) {
    data.take(std::move(found));
    tabulate(data, shared_fields(data.table));
    return Capture(std::move(data));
}

}  // namespace

const imaging::Image& CaptureData::view() const {
    if (!image) fail(ErrorCode::usage, "a spectrometer's capture has no image");
    return *image;
}

void CaptureData::take(imaging::FoundSeeds found) {
    seeds = std::move(found.seeds);
    left_out = std::move(found.left_out);
    info.edge_objects = left_out.edge.size();
    info.rejected_objects = left_out.rejected.size();
    info.empty = seeds.empty();
}

Capture::Capture(CaptureData data) : data_(std::make_shared<const CaptureData>(std::move(data))) {}

Capture Capture::of(const Cube& cube, const SeedOptions& options) {
    return holding(cube).segmented(options);
}

Capture Capture::holding(const Cube& cube, double mm_per_pixel) {
    if (!(mm_per_pixel >= 0 && std::isfinite(mm_per_pixel)))
        fail(ErrorCode::usage, "a pixel cannot measure {} mm", mm_per_pixel);
    CaptureData data;
    data.image = imaging::image_of(cube);
    if (mm_per_pixel > 0) data.image->info.mm_per_pixel = mm_per_pixel;
    return with_seeds(std::move(data), {});
}

const CaptureInfo& Capture::info() const {
    return data_->info;
}

const std::vector<Seed>& Capture::seeds() const {
    return data_->seeds;
}

const Table& Capture::table() const {
    return data_->table;
}

Capture Capture::classified(const Model& model, const PredictOptions& options) const {
    const Predictions predictions = model.predict(backbones::input_for(model, *data_), options);
    CaptureData data = *data_;
    data.table = predictions.added_to(std::move(data.table));
    for (std::size_t row = 0; Seed& seed : data.seeds) {
        const Prediction& prediction = predictions.rows[row++];
        seed.label = prediction.label;
        seed.best = prediction.best;
        seed.confidence = prediction.confidence;
        seed.value = prediction.value;
    }
    return Capture(std::move(data));
}

std::size_t Capture::raw_bytes() const {
    if (data_->scans) return data_->scans->counts.size() * sizeof(double);
    if (!data_->image) return 0;
    return data_->image->bands() * data_->image->frame().pixels() *
           (data_->counts ? sizeof(std::uint16_t) : sizeof(float));
}

bool Capture::has_image() const {
    return data_->image.has_value();
}

CubeInfo Capture::cube_info() const {
    return data_->view().info;
}

Cube Capture::cube() const {
    return data_->view().cube();
}

Capture Capture::segmented(const SeedOptions& options) const {
    return with_seeds(*data_, imaging::find_seeds(data_->view(), options));
}

Capture Capture::within(Region region) const {
    return segmented({.region = region});
}

Capture Capture::averaged_over(const std::vector<Region>& regions) const {
    std::vector<std::vector<Point>> polygons;
    for (const Region region : regions) {
        data_->view().check(region);
        polygons.push_back(imaging::polygon_of(region));
    }
    return averaged_within(polygons);
}

Capture Capture::averaged_within(const std::vector<std::vector<Point>>& polygons) const {
    return with_seeds(*data_, {imaging::measure_polygons(data_->view(), polygons)});
}

Capture Capture::masked(const Cube& mask) const {
    return with_seeds(*data_, {imaging::measure_mask(data_->view(), mask)});
}

Snapshot Capture::snapshot(const SnapshotOptions& options) const {
    return snapshot_of(data_->view(), options);
}

void Capture::write_overlay(const std::string& path, bool overwrite) const {
    formats::write_png(imaging::draw_overlay(data_->view(), seeds(), data_->left_out,
                                             info().simulated ? "Simulated samples" : ""),
                       path, overwrite);
}

bool Capture::write_picture(const std::string& path, bool overwrite) const {
    const imaging::Observer observer(data_->view());
    formats::write_png(observer.picture(data_->view().frame()), path, overwrite);
    return observer.sees_hues();
}

void Capture::write_crops(const std::string& folder, bool overwrite) const {
    const imaging::Image& image = data_->view();
    make_folder(folder);
    for (const Seed& seed : seeds()) {
        const imaging::Crop crop = imaging::crop(image, seed);
        write_cube(crop.cube, Path(folder) / (seed.id + ".hdr"), overwrite);
        formats::write_png(crop.mask, Path(folder) / (seed.id + "-mask.png"), overwrite);
    }
}

}  // namespace albedo
