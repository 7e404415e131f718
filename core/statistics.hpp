#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

namespace albedo {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class Values>
std::size_t count_nan(const Values& values) {
    return std::ranges::count_if(values, [](auto value) { return std::isnan(value); });
}

/// The places of probes among `size` values. The golden ratio's multiples never fall in step with rows.
inline std::size_t spread_index(std::size_t probe, std::size_t size) {
    const double turns = static_cast<double>(probe) * 0.6180339887498949;
    return static_cast<std::size_t>((turns - std::floor(turns)) * static_cast<double>(size));
}

double mean(std::span<const double> values);

/// The standard deviation of a sample.
double deviation(std::span<const double> values);

/// The value that `share` of the others lie below. NaNs are left out; with nothing left the answer is NaN.
double quantile(std::vector<double> values, double share);

double median(std::vector<double> values);

/// The standard deviation as estimated from the median absolute deviation, which outliers do not move.
double robust_deviation(std::vector<double> values);

}  // namespace albedo
