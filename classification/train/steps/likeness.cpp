// Models that ask what a sample is most like: training rows, a class's mean, or a class's principal plane.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "train/algebra.hpp"
#include "train/steps.hpp"

namespace albedo::train {
namespace {

std::string object_to_knn(const Step& step, const Samples& samples) {
    return step.count("k") > samples.x.rows() ? fmt::format("there are only {} rows", samples.x.rows()) : "";
}

void knn(std::span<const Step> steps, const Samples& samples, Jury& jury) {
    jury.share(graph_of(schema::SeparationsT{.points = flatten(samples.x)}, samples.x.rows()));
    for (std::size_t index = 0; const Step& step : steps) {
        schema::NeighboursT votes{.count = static_cast<std::uint8_t>(step.count("k")),
                                  .weighted = step.word("votes") == "distance"};
        votes.classes.assign(samples.classes.begin(), samples.classes.end());
        jury.judge(index++, graph_of(std::move(votes), samples.class_count));
    }
}

void spectral_angle(std::span<const Step> steps, const Samples& samples, Jury& jury) {
    Matrix directions(samples.class_count, samples.x.cols());
    for (Index k = 0; const Indices& rows : samples.rows_by_class())
        directions.row(k++) = column_means(rows_of(samples.x, rows)).normalized();
    for (std::size_t index = 0; index < steps.size(); ++index)
        jury.judge(index, graph_of(schema::AnglesT{.directions = flatten(directions)}, samples.class_count));
}

/// From centred input to the logarithm of the share of the class that lies further out. Q and T2 are each
/// taken as a chi-squared variable with the class's own mean and variance, and added.
Graph class_tail(const Matrix& x, const Components& all, Index components, double least_q) {
    const Index kept = std::clamp<Index>(all.variances.size() - 1, 0, components);
    Graph distances = distances_from({all.loadings.topRows(kept), all.variances.head(kept)});
    const Matrix own = applied(distances, x);
    const Row means = column_means(own).cwiseMax(least_q * Row::Unit(2, 0));
    const Row variances = column_means(centred(own).cwiseAbs2());
    Row weights = Row::Zero(2);
    int halves = 0;
    for (Index k = 0; k < (kept > 0 ? 2 : 1); ++k) {
        const double half = std::clamp(std::round(means(k) * means(k) / (variances(k) + 1e-300)), 1.0, 125.0);
        weights(k) = 2 * half / means(k);
        halves += static_cast<int>(half);
    }
    return std::move(distances) | affine(weights, Row::Zero(1)) |
           graph_of(schema::TailT{.halves = static_cast<std::uint8_t>(halves)}, 1);
}

/// A score is the logarithm of 0.5 (1 - c) / (1 - limit), where c is the sample's confidence level in the
/// class.
void simca(std::span<const Step> steps, const Samples& samples, Jury& jury) {
    const double least_q =
        1e-14 * centred(samples.x).squaredNorm() / static_cast<double>(samples.x.rows()) + 1e-100;
    std::vector<std::vector<Graph>> branches(steps.size());
    for (const Indices& rows : samples.rows_by_class()) {
        Matrix x = rows_of(samples.x, rows);
        const Graph centring = scaling(column_means(x), Row::Ones(x.cols()));
        x = centred(x);
        const Components all = principal_components(x, greatest(steps, "components") + 1);
        for (std::size_t index = 0; const Step& step : steps)
            branches[index++].push_back(centring | class_tail(x, all, step.count("components"), least_q));
    }
    const Row ones = Row::Ones(samples.class_count);
    for (std::size_t index = 0; index < steps.size(); ++index)
        jury.judge(index, side_by_side(std::move(branches[index])) |
                              scaling(std::log(2 * (1 - steps[index].number("limit"))) * ones, ones));
}

}  // namespace

Kinds likeness_kinds() {
    return {
        {"knn",
         for_classes,
         {{"k", {3, 5, 7, 9, 11, 13, 15, 17, 19}, 1, 255}, one_of("votes", {"equal", "distance"})},
         object_to_knn,
         nullptr,
         knn},
        {"spectral-angle", for_classes, {}, nullptr, nullptr, spectral_angle},
        {"simca",
         for_classes,
         {{"components", up_to(12), 1, 100}, {"limit", {0.95}, 0.5, 0.999999, false}},
         nullptr,
         nullptr,
         simca},
    };
}

}  // namespace albedo::train
