#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "albedo/axis.hpp"

namespace albedo {

/// Axes are often saved with about seven digits.
bool same_point(double a, double b);

/// Cubic interpolation from one axis to another, through the four nearest points. A target point that the
/// source also has is copied, so an invalid neighbour does not spoil it.
class Resampler {
public:
    static constexpr std::size_t taps = 4;

    /// The axes may differ in unit and order. Throws if `to` reaches beyond `from`.
    Resampler(const Axis& from, const Axis& to);

    /// True when every target point is a source point, so that nothing is interpolated.
    bool exact() const { return exact_; }

    std::vector<double> operator()(std::span<const double> values) const;

    /// For each target point, `taps` source indices and their weights.
    const std::vector<std::uint32_t>& sources() const { return sources_; }
    const std::vector<double>& weights() const { return weights_; }

private:
    std::vector<std::uint32_t> sources_;
    std::vector<double> weights_;
    bool exact_ = true;
};

}  // namespace albedo
