#include <utility>

#include "core/fail.hpp"
#include "formats/png.hpp"
#include "imaging/overlay.hpp"
#include "imaging/seeds.hpp"
#include "imaging/spectra.hpp"
#include "sdk/measurement/seed_table.hpp"

namespace albedo {
namespace {

const imaging::Image& image_of(const CaptureData& data) {
    if (!data.image) fail(ErrorCode::usage, "a spectrometer's capture has no image");
    return *data.image;
}

}  // namespace

void CaptureData::find_seeds(Region region) {
    const imaging::Image& view = image_of(*this);
    auto found = imaging::find_seeds(view, region.width == 0 && region.height == 0 ? view.frame() : region);
    seeds = std::move(found.seeds);
    info.edge_objects = found.edge;
    info.empty = seeds.empty();
}

Capture::Capture(CaptureData data) : data_(std::make_shared<const CaptureData>(std::move(data))) {}

Capture Capture::of(const Cube& cube, Region region) {
    CaptureData data;
    data.image = imaging::image_of(cube);
    return Capture(std::move(data)).within(region);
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
    const Predictions predictions = model.predict(table(), options);
    CaptureData data = *data_;
    data.table = predictions.added_to(std::move(data.table));
    for (std::size_t row = 0; Seed & seed : data.seeds) {
        const Prediction& prediction = predictions.rows[row++];
        seed.label = prediction.label;
        seed.best = prediction.best;
        seed.confidence = prediction.confidence;
        seed.value = prediction.value;
    }
    return Capture(std::move(data));
}

bool Capture::has_image() const {
    return data_->image.has_value();
}

Cube Capture::cube() const {
    return image_of(*data_).cube();
}

Capture Capture::within(Region region) const {
    CaptureData data = *data_;
    data.find_seeds(region);
    tabulate(data, shared_fields(table()));
    return Capture(std::move(data));
}

Capture Capture::averaged_over(const std::vector<Region>& regions) const {
    CaptureData data = *data_;
    data.seeds = imaging::measure_regions(image_of(data), regions);
    data.info.edge_objects = 0;
    data.info.empty = false;
    tabulate(data, shared_fields(table()));
    return Capture(std::move(data));
}

void Capture::write_overlay(const std::string& path, bool overwrite) const {
    formats::write_png(
        imaging::draw_overlay(image_of(*data_), seeds(), info().simulated ? "Simulated samples" : ""), path,
        overwrite);
}

}  // namespace albedo
