#include "albedo/plots.hpp"

#include "core/fail.hpp"
#include "report/plots.hpp"
#include "sdk/records/drift.hpp"

namespace albedo {
namespace {

Plot plot_of(const report::Svg& plot, const std::string& caption) {
    return {report::svg_file(plot), caption};
}

}  // namespace

Plot plot_spectrum(const Spectrum& spectrum) {
    if (spectrum.values.size() != spectrum.axis.size())
        fail(ErrorCode::usage, "the spectrum has {} values for {} points", spectrum.values.size(),
             spectrum.axis.size());
    const std::string along = report::axis_label(spectrum.axis.unit);
    const std::string what = quantity_name(spectrum.quantity);
    return plot_of(
        report::line_plot(along, what, {report::Series{"", spectrum.axis.values, spectrum.values}}),
        fmt::format("The {} at {}.", what, spectrum.axis.describe()));
}

Plot plot_confusion(const ModelInfo& model) {
    if (model.classes.empty() || model.confusion.size() != model.classes.size())
        fail(ErrorCode::usage, "the model has no confusion matrix");
    return plot_of(report::confusion_plot(model.classes, model.confusion),
                   "What the held-out seeds of each class (rows) were taken for (columns); ? is unknown.");
}

std::vector<Plot> plot_drift(const std::vector<HistoryEntry>& records) {
    for (const HistoryEntry& record : records)
        if (record.serial != records.front().serial)
            fail(ErrorCode::usage, "the records are of {} and of {}; plot one instrument at a time",
                 records.front().serial, record.serial);
    std::vector<Plot> plots;
    for (const auto& [plot, caption] : records::drift_figures(records))
        plots.push_back(plot_of(plot, caption));
    return plots;
}

}  // namespace albedo
