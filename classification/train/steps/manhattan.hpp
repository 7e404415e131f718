#pragma once

#include <cstddef>
#include <span>

namespace albedo::train {

/// `sum_minima` needs whole multiples of these.
inline constexpr std::ptrdiff_t manhattan_rows = 4;
inline constexpr std::ptrdiff_t manhattan_columns = 16;

/// For each row of `a`, and in turn each of `b`, the sum over the columns of the lesser value. Their
/// Manhattan distance is the sum of both rows less twice that, which saves a third of the work.
void sum_minima(std::span<const float> a, std::span<const float> b, std::size_t columns, float* out);

}  // namespace albedo::train
