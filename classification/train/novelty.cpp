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

Graph fit_plane(const Matrix& x, const Row& factor, Index components) {
    Graph scale = scaling(column_means(x), factor);
    const Components plane = principal_plane(applied(scale, x), components);
    return std::move(scale) | distances_from(plane);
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
            novelty.graph = fit_plane(x, factor, components);
            return;
        }
        const auto& [training, rows] = splits[fold];
        novelty.held_out(rows, Eigen::all) =
            applied(fit_plane(rows_of(x, training), factor, components), rows_of(x, rows));
    });
    for (Index column = 0; column < 2; ++column)
        novelty.limits(column) = 2 * quantile(flatten(novelty.held_out.col(column)), 0.99);
    return novelty;
}

}  // namespace albedo::train
