#include "train/novelty.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "train/algebra.hpp"
#include "train/splits.hpp"

namespace albedo::train {
namespace {

constexpr Index most_components = 10;
constexpr std::size_t fold_count = 5;

/// New seeds vary a little more than held-out ones of the same lots.
constexpr double margin = 1.5;

/// Within the plane, distances are from the nearest class, and in units of the spread within classes.
Graph fit_plane(const Samples& samples, const Row& factor, Index components) {
    Graph scale = scaling(column_means(samples.x), factor);
    const Matrix x = applied(scale, samples.x);
    const Components plane = principal_plane(x, components);
    const Index size = plane.variances.size();
    if (size == 0) return std::move(scale) | distances_from(plane);

    Matrix within = Matrix::Zero(x.rows() + size, size);
    within.topRows(x.rows()) = x * plane.loadings.transpose();
    // These rows keep a direction in which no class varies.
    within.bottomRows(size).diagonal() =
        (1e-6 * static_cast<double>(x.rows()) * plane.variances.array().max(1e-4 * plane.variances(0)))
            .sqrt();
    Matrix centres(0, size);
    for (const Indices& rows : samples.rows_by_class()) {
        if (rows.empty()) continue;
        centres.conservativeResize(centres.rows() + 1, size);
        centres.bottomRows(1) = column_means(rows_of(within, rows));
        for (const int row : rows) within.row(row) -= centres.bottomRows(1);
    }
    const Components spread = principal_components(within, size);
    Graph distances = distances_from({spread.loadings * plane.loadings, spread.variances});
    distances.front().operation.AsDistances()->centres = flatten(centres * spread.loadings.transpose());
    return std::move(scale) | std::move(distances);
}

}  // namespace

std::vector<bool> Novelty::beyond(const Matrix& distances) const {
    std::vector<bool> flags;
    for (const auto row : distances.rowwise()) flags.push_back(!(row.array() <= limits.array()).all());
    return flags;
}

Novelty fit_novelty(const Samples& samples, bool to_unit_deviation) {
    const Matrix& x = samples.x;
    const Row factor = to_unit_deviation ? inverse_deviations(x) : Row::Ones(x.cols());
    const Index components = std::min({most_components, x.cols() / 2, x.rows() / 5});
    const std::vector<Split> splits = folds(samples, fold_count);
    Novelty novelty{Graph(), Row(2), Matrix(x.rows(), 2)};
    parallel_for(splits.size() + 1, [&](std::size_t fold) {
        if (fold == splits.size()) {
            novelty.graph = fit_plane(samples, factor, components);
            return;
        }
        const auto& [training, rows] = splits[fold];
        novelty.held_out(rows, Eigen::all) =
            applied(fit_plane(samples.select(training), factor, components), rows_of(x, rows));
    });
    for (Index column = 0; column < 2; ++column)
        novelty.limits(column) = margin * quantile(flatten(novelty.held_out.col(column)), 0.99);
    return novelty;
}

}  // namespace albedo::train
