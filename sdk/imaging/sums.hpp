#pragma once

#include <cstddef>

#include "imaging/pixels.hpp"

namespace albedo::imaging {

/// Of the finite values.
struct Sums {
    double mean = 0;
    double spread = 0;  ///< Their standard deviation.
    std::size_t count = 0;
};

/// Floats that may be read beyond the last of an area.
inline constexpr std::size_t sums_padding = 16;

/// `values` cover `area` row after row, and it holds all the pixels.
Sums sum_over(const Pixels& pixels, const float* values, Region area);

}  // namespace albedo::imaging
