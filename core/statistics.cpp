#include "core/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>

namespace albedo {

double mean(std::span<const double> values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double deviation(std::span<const double> values) {
    const double level = mean(values);
    double sum = 0;
    for (const double value : values) sum += (value - level) * (value - level);
    return std::sqrt(sum / (static_cast<double>(values.size()) - 1));
}

double quantile(std::vector<double> values, double share) {
    std::erase_if(values, [](double value) { return std::isnan(value); });
    if (values.empty()) return not_a_number;
    const double rank = share * static_cast<double>(values.size() - 1);
    const auto below = values.begin() + static_cast<std::ptrdiff_t>(rank);
    std::ranges::nth_element(values, below);
    const double fraction = rank - std::floor(rank);
    return fraction == 0 ? *below : std::lerp(*below, *std::min_element(below + 1, values.end()), fraction);
}

double median(std::vector<double> values) {
    return quantile(std::move(values), 0.5);
}

double robust_deviation(std::vector<double> values) {
    constexpr double deviations_per_mad = 1.4826;
    const double centre = median(values);
    for (double& value : values) value = std::abs(value - centre);
    return deviations_per_mad * median(std::move(values));
}

}  // namespace albedo
