// Naive Bayes on kernel densities. Each is stored as a curve, so a prediction does not visit the training
// rows.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/statistics.hpp"
#include "train/algebra.hpp"
#include "train/steps.hpp"

namespace albedo::train {
namespace {

constexpr Index curve_points = 256;

/// No single column can veto a class: its density counts as at least so much of an even one.
constexpr double least_density = 1e-6;

/// Bowman and Azzalini's rule, from a deviation that outliers do not move.
double bandwidth(const std::vector<double>& values) {
    const double robust = robust_deviation(values);
    return (robust > 0 ? robust : deviation(values)) *
           std::pow(4 / (3 * static_cast<double>(values.size())), 0.2);
}

/// Of values and a bandwidth in steps. Each value is shared between its two nearest steps, and then spread.
Row log_density(const std::vector<double>& places, double width) {
    Row counts = Row::Zero(curve_points);
    for (const double place : places) {
        const Index below = std::clamp<Index>(static_cast<Index>(place), 0, curve_points - 2);
        counts(below) += static_cast<double>(below + 1) - place;
        counts(below + 1) += place - static_cast<double>(below);
    }
    const Row bell = (Row::LinSpaced(2 * curve_points - 1, 1 - curve_points, curve_points - 1) / width)
                         .array()
                         .square()
                         .min(100) /
                     -2;
    const Row spread =
        bell.array().exp() / (width * std::sqrt(2 * std::numbers::pi) * static_cast<double>(places.size()));
    Row density(curve_points);
    predict::slide({counts.data(), curve_points}, {spread.data(), 2 * curve_points - 1},
                   {density.data(), curve_points});
    return (density.reverse().array() + least_density / curve_points).log();
}

void naive_bayes(std::span<const Step> steps, const Samples& samples, Jury& jury) {
    const std::vector<Indices> classes = samples.rows_by_class();
    const Matrix columns = samples.x.transpose();
    schema::CurvesT curves;
    for (const auto column : columns.rowwise()) {
        std::vector<std::vector<double>> values(classes.size());
        for (Index row = 0; row < column.size(); ++row) values[samples.classes[row]].push_back(column(row));
        std::vector<double> widths(classes.size());
        std::ranges::transform(values, widths.begin(), bandwidth);
        const double margin = 3 * std::ranges::max(widths);
        const double lowest = curves.lowest.emplace_back(column.minCoeff() - margin);
        const double range = column.maxCoeff() + margin - lowest;
        const double step = curves.step.emplace_back(range > 0 ? range / (curve_points - 1) : 1);
        Matrix curve(curve_points, classes.size());
        for (Index k = 0; k < curve.cols(); ++k) {
            for (double& value : values[k]) value = (value - lowest) / step;
            curve.col(k) = log_density(values[k], std::max(widths[k] / step, 1.0));
        }
        for (const double value : flatten(curve)) curves.values.push_back(static_cast<float>(value));
    }
    jury.share(graph_of(std::move(curves), samples.class_count));
    for (std::size_t index = 0; index < steps.size(); ++index)
        jury.judge(index, scaling(-samples.log_priors(), Row::Ones(samples.class_count)));
}

}  // namespace

Kinds bayes_kinds() {
    return {{"naive-bayes", for_classes, {}, nullptr, nullptr, naive_bayes}};
}

}  // namespace albedo::train
