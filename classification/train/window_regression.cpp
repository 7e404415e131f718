#include "train/window_regression.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace albedo::train {
namespace {

constexpr Index widest_window = 11;

/// A value for each of some windows. One system is too small to fill the processor's vectors.
using Several = Eigen::Array<double, 8, 1>;

/// A row of a symmetric matrix from its diagonal on, with the right-hand side after it.
using Equation = std::array<Several, widest_window + 1>;

/// Leaves the solution in place of the right-hand side. That of a flat window is 0.
void eliminate(std::span<Equation> system) {
    const std::size_t size = system.size();
    for (std::size_t a = 0; a < size; ++a) {
        system[a][a] = (system[a][a] > 0).select(system[a][a].inverse(), 0);
        for (std::size_t b = a + 1; b < size; ++b) {
            const Several factor = system[a][b] * system[a][a];
            for (std::size_t c = b; c <= size; ++c) system[b][c] -= factor * system[a][c];
        }
    }
    for (std::size_t a = size; a-- > 0;) {
        for (std::size_t b = a + 1; b < size; ++b) system[a][size] -= system[a][b] * system[b][size];
        system[a][size] *= system[a][a];
    }
}

}  // namespace

WindowRegression::WindowRegression(const Matrix& own, const Matrix& other)
    : window_(std::min(widest_window, own.cols())),
      alike_(Matrix::Zero(window_, own.cols())),
      wanted_(Matrix::Zero(2 * window_ - 1, own.cols())) {
    for (Index row = 0; row < own.rows(); ++row) {
        const Row change = own.row(row) - other.row(row);
        for (Index step = 0; step < window_; ++step) {
            const Index count = own.cols() - step;
            const auto before = other.row(row).head(count);
            const auto after = other.row(row).tail(count);
            alike_.row(step).head(count) += before.cwiseProduct(after);
            wanted_.row(window_ - 1 + step).head(count) += change.head(count).cwiseProduct(after);
            if (step > 0)
                wanted_.row(window_ - 1 - step).tail(count) += change.tail(count).cwiseProduct(before);
        }
    }
}

Graph WindowRegression::fit(double pull) const {
    const Index points = alike_.cols();
    const auto first_of = [&](Index point) {
        return std::clamp<Index>(point - window_ / 2, 0, points - window_);
    };
    schema::ResampleT filter;
    std::vector<Equation> system(window_);
    for (Index start = 0; start < points; start += Several::SizeAtCompileTime) {
        for (Index lane = 0; lane < Several::SizeAtCompileTime; ++lane) {
            const Index point = std::min(start + lane, points - 1);
            const Index first = first_of(point);
            const double ridge = pull * alike_.row(0).segment(first, window_).sum();
            for (Index a = 0; a < window_; ++a) {
                for (Index b = a; b < window_; ++b) system[a][b](lane) = alike_(b - a, first + a);
                system[a][a](lane) += ridge;
                system[a][window_](lane) = wanted_(window_ - 1 + first + a - point, point);
            }
        }
        eliminate(system);
        for (Index point = start; point < std::min(start + Several::SizeAtCompileTime, points); ++point)
            for (Index source = first_of(point); const Equation& solved : system) {
                filter.weights.push_back(solved[window_](point - start) + (source == point ? 1 : 0));
                filter.sources.push_back(static_cast<std::uint32_t>(source++));
            }
    }
    return graph_of(std::move(filter), points);
}

}  // namespace albedo::train
