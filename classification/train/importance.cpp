#include "train/importance.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "train/random.hpp"
#include "train/splits.hpp"

namespace albedo::train {

std::vector<Indices> windows_of(const Samples& samples, Index most) {
    const Index points = std::ssize(samples.axis);
    const Index count = std::min(points, most);
    std::vector<Indices> windows(count);
    for (Index i = 0; i < count; ++i)
        windows[i] = counting((i + 1) * points / count - i * points / count, i * points / count);
    for (const int feature : counting(samples.feature_count(), points)) windows.emplace_back(1, feature);
    return windows;
}

Row permutation_importance(const Graph& predictor, const Samples& held_out,
                           const std::vector<Indices>& windows) {
    // Few rows are shuffled several times, and of many a part is enough.
    constexpr std::size_t wanted_rows = 400;
    const Indices chosen = thinned(held_out, wanted_rows);
    Indices rows;
    while (rows.size() < wanted_rows / 2) rows.insert(rows.end(), chosen.begin(), chosen.end());
    const Samples samples = held_out.select(rows);
    const Matrix targets = samples.targets();
    const Indices others = Random().shuffled(counting(samples.x.rows()));
    const double before = (applied(predictor, samples.x) - targets).squaredNorm();
    Row growth(windows.size());
    parallel_for(windows.size(), [&](std::size_t index) {
        Matrix x = samples.x;
        for (const int column : windows[index])
            for (Index row = 0; row < x.rows(); ++row) x(row, column) = samples.x(others[row], column);
        growth(static_cast<Index>(index)) = (applied(predictor, x) - targets).squaredNorm() - before;
    });
    return growth * static_cast<double>(held_out.x.rows()) / static_cast<double>(rows.size());
}

Row out_of_100(const Row& importance) {
    const double most = importance.maxCoeff();
    return importance.cwiseMax(0) * (most > 0 ? 100 / most : 0);
}

}  // namespace albedo::train
