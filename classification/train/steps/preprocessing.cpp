// Steps that correct each spectrum, or scale or rotate the columns.
#include <algorithm>
#include <cmath>

#include <Eigen/QR>
#include <fmt/core.h>

#include "core/resampling.hpp"
#include "train/algebra.hpp"
#include "train/steps.hpp"

namespace albedo::train {
namespace {

std::string needs_points(std::ptrdiff_t points, const Samples& samples) {
    if (samples.axis.size() == 0) return "it works on spectra, and the table has none";
    return std::ssize(samples.axis) < points ? fmt::format("it needs {} points or more", points) : "";
}

std::string object_to_resampling(const Step& step, const Samples& samples) {
    if (std::string objection = needs_points(2, samples); !objection.empty()) return objection;
    const auto [lowest, highest] = std::ranges::minmax(samples.axis.values);
    const bool inside = lowest <= step.number("from") && step.number("from") < step.number("to") &&
                        step.number("to") <= highest;
    return inside ? "" : fmt::format("'from' and 'to' must rise within the {}", samples.axis.describe());
}

Transformation resample(const Step& step, const Samples& samples) {
    const Row points = Row::LinSpaced(step.count("points"), step.number("from"), step.number("to"));
    const Axis axis{samples.axis.unit, flatten(points)};
    const Resampler resampler(samples.axis, axis);
    return {graph_of(schema::ResampleT{.sources = resampler.sources(), .weights = resampler.weights()},
                     points.size()),
            axis};
}

std::string object_to_filter(const Step& step, const Samples& samples) {
    if (step.count("window") % 2 == 0) return "its window must be odd";
    if (step.count("order") >= step.count("window")) return "its order must be less than its window";
    if (step.count("derivative") > step.count("order")) return "its derivative must not exceed its order";
    return needs_points(step.count("window"), samples);
}

/// Derivatives are per point. At the two ends the window stays put, and its polynomial is evaluated off
/// centre.
Transformation savitzky_golay(const Step& step, const Samples& samples) {
    const Index window = step.count("window");
    const Index derivative = step.count("derivative");
    const Eigen::ArrayXd position = Eigen::ArrayXd::LinSpaced(window, -1, 1);
    const double per_point = 2 / static_cast<double>(window - 1);
    Eigen::MatrixXd powers(window, step.count("order") + 1);
    Eigen::MatrixXd derived = Eigen::MatrixXd::Zero(window, powers.cols());
    for (Index power = 0; power < powers.cols(); ++power) {
        powers.col(power) = position.pow(static_cast<double>(power));
        double factor = 1;
        for (Index k = 0; k < derivative; ++k) factor *= static_cast<double>(power - k) * per_point;
        if (power >= derivative) derived.col(power) = factor * powers.col(power - derivative);
    }
    const Eigen::MatrixXd fit = powers.householderQr().solve(Eigen::MatrixXd::Identity(window, window));
    return {graph_of(schema::FilterT{.window = static_cast<std::uint32_t>(window),
                                     .weights = flatten(derived * fit)},
                     samples.x.cols()),
            samples.axis};
}

std::string object_to_normalising(const Step& /*step*/, const Samples& samples) {
    return needs_points(3, samples);
}

Transformation msc(const Step& /*step*/, const Samples& samples) {
    const Row reference = column_means(samples.x);
    return {graph_of(schema::NormaliseT{.shape = flatten(reference.array() - reference.mean()),
                                        .level = reference.mean()},
                     reference.size()),
            samples.axis};
}

Transformation snv(const Step& /*step*/, const Samples& samples) {
    return {graph_of(schema::NormaliseT(), samples.x.cols()), samples.axis};
}

Transformation z_score(const Step& /*step*/, const Samples& samples) {
    return {scaling(column_means(samples.x), inverse_deviations(samples.x)), samples.axis};
}

std::string object_to_pca(const Step& /*step*/, const Samples& samples) {
    return inverse_deviations(samples.x).isZero(0) ? "no column varies" : "";
}

Transformation pca(const Step& step, const Samples& samples) {
    const Matrix loadings = principal_components(centred(samples.x), step.count("components")).loadings;
    return {affine(loadings, -column_means(samples.x) * loadings.transpose()), Axis()};
}

}  // namespace

Kinds preprocessing_kinds() {
    return {
        {"none"},
        {"resample",
         fixed | spectral,
         {{"from", {}, 0, 1e6, false}, {"to", {}, 0, 1e6, false}, {"points", {}, 2, 1e5}},
         object_to_resampling,
         resample},
        {"savitzky-golay",
         fixed | spectral,
         {{"window", {}, 3, 501}, {"order", {2}, 0, 8}, {"derivative", {0}, 0, 4}},
         object_to_filter,
         savitzky_golay},
        {"msc", spectral, {}, object_to_normalising, msc},
        {"snv", fixed | spectral, {}, object_to_normalising, snv},
        {"z-score", 0, {}, nullptr, z_score},
        {"pca", mixing, {{"components", {}, 1, 1000}}, object_to_pca, pca},
    };
}

}  // namespace albedo::train
