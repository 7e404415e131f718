#include "train/steps/relieff.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "train/algebra.hpp"
#include "train/steps.hpp"
#include "train/steps/manhattan.hpp"

namespace albedo::train {
namespace {

using Floats = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr Index most_turns = 6000;
constexpr Index turns_a_block = 32;

/// Each column from -0.5 to 0.5, in whole tiles.
Floats in_ranges(const Matrix& x) {
    Row lowest = x.row(0);
    Row highest = lowest;
    for (const auto row : x.rowwise()) {
        lowest = lowest.cwiseMin(row);
        highest = highest.cwiseMax(row);
    }
    const Row middle = (lowest + highest) / 2;
    const Row factor = (highest.array() > lowest.array()).select((highest - lowest).cwiseInverse(), 0.0);
    const auto padded = [](Index size, Index tile) { return (size + tile - 1) / tile * tile; };
    Floats scaled = Floats::Zero(padded(x.rows(), manhattan_rows), padded(x.cols(), manhattan_columns));
    for (Index row = 0; row < x.rows(); ++row)
        scaled.row(row).head(x.cols()) = (x.row(row) - middle).cwiseProduct(factor).cast<float>();
    return scaled;
}

Transformation relieff(const Step& step, const Samples& samples) {
    return {.columns = best_columns(relieff_weights(samples, step.count("neighbours")), step.count("keep"))};
}

}  // namespace

Row relieff_weights(const Samples& samples, Index neighbours) {
    const Floats x = in_ranges(samples.x);
    const Eigen::VectorXf sums = x.rowwise().sum();
    const std::vector<Indices> classes = samples.rows_by_class();
    const Index rows = samples.x.rows();
    const Index turns = std::min(rows, most_turns);
    Matrix totals = Matrix::Zero((turns + turns_a_block - 1) / turns_a_block, x.cols());
    parallel_for(totals.rows(), [&](std::size_t index) {
        const Index first = static_cast<Index>(index) * turns_a_block;
        const auto row_at = [&](Index turn) { return std::min(first + turn, turns - 1) * rows / turns; };
        Floats own(turns_a_block, x.cols());
        for (Index turn = 0; turn < turns_a_block; ++turn) own.row(turn) = x.row(row_at(turn));
        Floats minima(turns_a_block, x.rows());
        sum_minima({own.data(), static_cast<std::size_t>(own.size())},
                   {x.data(), static_cast<std::size_t>(x.size())}, x.cols(), minima.data());

        Eigen::RowVectorXf differences(x.cols());
        for (Index turn = 0; turn < std::min(turns_a_block, turns - first); ++turn) {
            const Indices& own_class = classes[samples.classes[row_at(turn)]];
            for (const Indices& members : classes) {
                std::vector<std::pair<float, int>> others;
                for (const int other : members)
                    if (other != row_at(turn))
                        others.emplace_back(sums(other) - 2 * minima(turn, other), other);
                const Index count = std::min(neighbours, std::ssize(others));
                if (count == 0) continue;
                std::ranges::partial_sort(others, others.begin() + count);
                differences.setZero();
                for (const auto& [distance, other] : std::span(others).first(count))
                    differences += (x.row(other) - own.row(turn)).cwiseAbs();
                const double weight = &members == &own_class
                                          ? -1
                                          : static_cast<double>(members.size()) /
                                                static_cast<double>(rows - std::ssize(own_class));
                totals.row(static_cast<Index>(index)) +=
                    weight / static_cast<double>(count) * differences.cast<double>();
            }
        }
    });
    return totals.colwise().sum().head(samples.x.cols()) / static_cast<double>(turns);
}

Kinds relieff_kinds() {
    return {{"relieff",
             costly | for_classes,
             {{"keep", {}, 1, 1e6}, {"neighbours", {10}, 1, 1000}},
             nullptr,
             relieff}};
}

}  // namespace albedo::train
