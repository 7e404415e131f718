#include "core/resampling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/fail.hpp"

namespace albedo {

bool same_point(double a, double b) {
    return std::abs(a - b) <= 1e-6 * std::abs(b);
}

Resampler::Resampler(const Axis& from, const Axis& to) {
    std::vector<std::uint32_t> order(from.size());
    std::iota(order.begin(), order.end(), 0U);
    const auto position = [&](std::uint32_t index) { return from.values[index]; };
    std::ranges::sort(order, {}, position);

    for (const double x : to.in(from.unit).values) {
        const auto above = std::ranges::lower_bound(order, x, {}, position);
        const auto same =
            std::find_if(above == order.begin() ? above : above - 1, above == order.end() ? above : above + 1,
                         [&](std::uint32_t index) { return same_point(position(index), x); });
        if (same != order.end() && same_point(position(*same), x)) {
            sources_.insert(sources_.end(), taps, *same);
            weights_.insert(weights_.end(), {1, 0, 0, 0});
            continue;
        }
        if (above == order.begin() || above == order.end())
            fail(ErrorCode::mismatch, "{} do not cover {}; spectra are never extrapolated", from.describe(),
                 to.in(from.unit).describe());
        exact_ = false;

        const auto count = std::min<std::ptrdiff_t>(taps, std::ssize(order));
        const std::span nodes(order.begin() + std::clamp<std::ptrdiff_t>(above - order.begin() - 2, 0,
                                                                         std::ssize(order) - count),
                              static_cast<std::size_t>(count));
        for (const std::uint32_t node : nodes) {
            double weight = 1;
            for (const std::uint32_t other : nodes)
                if (other != node) weight *= (x - position(other)) / (position(node) - position(other));
            sources_.push_back(node);
            weights_.push_back(weight);
        }
        sources_.insert(sources_.end(), taps - nodes.size(), nodes.back());
        weights_.resize(sources_.size());
    }
}

std::vector<double> Resampler::operator()(std::span<const double> values) const {
    std::vector<double> result(sources_.size() / taps);
    for (std::size_t i = 0; i < sources_.size(); ++i) result[i / taps] += weights_[i] * values[sources_[i]];
    return result;
}

}  // namespace albedo
