#pragma once

#include <cmath>
#include <cstddef>
#include <utility>

namespace albedo {

/// The 95% interval for a share, from `count` of `total` independent trials.
inline std::pair<double, double> wilson_interval(std::size_t count, std::size_t total) {
    constexpr double z = 1.959963984540054;
    const auto hits = static_cast<double>(count);
    const auto all = static_cast<double>(total);
    const double half = z * std::sqrt(hits * (all - hits) / all + z * z / 4);
    return {count == 0 ? 0 : (hits + z * z / 2 - half) / (all + z * z),
            count == total ? 1 : (hits + z * z / 2 + half) / (all + z * z)};
}

}  // namespace albedo
