#pragma once

#include <limits>
#include <span>
#include <vector>

namespace albedo {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

double mean(std::span<const double> values);

/// The value that `share` of the others lie below. NaNs are left out; with nothing left the answer is NaN.
double quantile(std::vector<double> values, double share);

double median(std::vector<double> values);

/// The standard deviation as estimated from the median absolute deviation, which outliers do not move.
double robust_deviation(std::vector<double> values);

}  // namespace albedo
