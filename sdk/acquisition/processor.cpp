#include "sdk/acquisition/processor.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/columns.hpp"
#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "formats/headings.hpp"
#include "imaging/motion.hpp"
#include "sdk/backbones/features.hpp"
#include "sdk/measurement/stamps.hpp"

namespace albedo::acquisition {
namespace {

/// The rows of a virtual tray's truth that lie where the seeds were found.
std::vector<std::size_t> nearest_rows(const Table& truth, const CaptureData& capture, const CubeInfo& frame) {
    const std::vector<double> x = truth.numbers("x_mm");
    const std::vector<double> y = truth.numbers("y_mm");
    std::vector<std::size_t> all(x.size());
    std::iota(all.begin(), all.end(), 0);
    std::vector<std::size_t> rows;
    for (const Seed& seed : capture.seeds) {
        const Point place{(seed.centre.x - frame.width / 2.0) * frame.mm_per_pixel,
                          (seed.centre.y - frame.height / 2.0) * frame.mm_per_pixel};
        rows.push_back(std::ranges::min(all, {}, [&](std::size_t row) {
            return std::abs(x[row] - place.x) + std::abs(y[row] - place.y);
        }));
    }
    return rows;
}

/// A virtual instrument's samples bring their own columns, such as their class, as if from a sample sheet.
std::vector<Column> sample_columns(const simulation::Instrument& simulation, const CaptureData& capture) {
    Table truth = simulation.truth(static_cast<std::uint32_t>(capture.info.number - 1));
    if (truth.rows() == 0) return {};
    if (capture.image) {
        truth = truth.select(nearest_rows(truth, capture, capture.image->info));
        std::erase_if(truth.columns,
                      [](const Column& column) { return column.name == "x_mm" || column.name == "y_mm"; });
    }
    if (truth.has_column(columns::id) && !truth.has_column("sample_id"))
        truth.columns.push_back({"sample_id", truth.column(columns::id).cells});
    std::erase_if(truth.columns, [](const Column& column) { return is_reserved(column.name); });
    return truth.columns;
}

void check_field(const std::string& name, const std::string& value) {
    if (name.empty() || name != trim(name) || is_reserved(name) || lower(name) == columns::label ||
        formats::parse_heading(name))
        fail(ErrorCode::usage, "a field cannot be called '{}'; choose another name", name);
    if (!is_utf8(name + value)) fail(ErrorCode::usage, "the label and the fields must be UTF-8 text");
}

}  // namespace

Processor::Processor(const Connection& connection, const std::shared_ptr<const Calibration>& calibration,
                     const StreamOptions& options)
    : connection_(connection),
      model_(options.model),
      predict_options_{options.resample},
      fields_(options.fields),
      tray_prefix_(new_uuid()) {
    for (const auto& [name, value] : fields_) check_field(name, value);
    check_field("class", options.label);
    if (!trim(options.label).empty()) fields_[columns::label] = trim(options.label);

    // A trial with one blank seed shows a misfit before anything is measured.
    CaptureData trial{.calibration = calibration};
    if (calibration->head()) trial.image = calibrated_image(calibration, nullptr);
    const std::vector blank(calibration->axis().size(), not_a_number);
    trial.seeds = {{.spectrum = blank, .spread = blank}};
    tabulate(trial, fields_);
    if (!model_.empty())
        warnings_ = model_.predict(backbones::input_for(model_, trial), predict_options_).warnings;
    if (!options.light_setup.empty()) fields_["light_setup"] = options.light_setup;
    const std::string identity = connection.band_identity();
    if (!identity.empty()) fields_["band_identity"] = identity;
    if (identity == "unverified")
        warnings_.emplace_back(
            "Band identity is unverified: swapped LED cables would not show. Calibrate once with --tile.");
}

void Processor::join(const RunInfo& run) {
    fields_.insert(run.fields.begin(), run.fields.end());
    fields_["run"] = tray_prefix_ = run.id;
}

void Processor::follow(const Table& seeds) {
    previous_ = seeds_of(seeds);
}

Capture Processor::operator()(CaptureData capture) {
    if (capture.image) {
        capture.take(std::exchange(capture.search, nullptr)->get());
        imaging::flag_moved(*capture.image, capture.seeds);
        fields_[columns::tray] = fmt::format("{:.8}-c{:04}", tray_prefix_, capture.info.number);
    }
    capture.info.unchanged = !capture.info.empty && connection_.technique().alike(previous_, capture.seeds);
    previous_ = capture.seeds;
    tabulate(capture, fields_,
             connection_.simulation() ? sample_columns(*connection_.simulation(), capture)
                                      : std::vector<Column>());
    const Capture result(std::move(capture));
    return model_.empty() ? result : result.classified(model_, predict_options_);
}

}  // namespace albedo::acquisition
