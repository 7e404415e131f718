#include "calibration/performance.hpp"

#include <algorithm>
#include <cmath>

#include "core/resampling.hpp"
#include "core/statistics.hpp"

namespace albedo::calibration {

Line fit_line(std::span<const double> x, std::span<const double> y, std::span<const double> weights) {
    const auto average = [&](auto term) {
        double sum = 0;
        double total = 0;
        for (std::size_t i = 0; i < x.size(); ++i) {
            const double weight = weights.empty() ? 1 : weights[i];
            sum += weight * term(i);
            total += weight;
        }
        return sum / total;
    };
    const double mean_x = average([&](std::size_t i) { return x[i]; });
    const double mean_y = average([&](std::size_t i) { return y[i]; });
    const double slope = average([&](std::size_t i) { return (x[i] - mean_x) * (y[i] - mean_y); }) /
                         average([&](std::size_t i) { return std::pow(x[i] - mean_x, 2); });
    return {slope, mean_y - slope * mean_x};
}

double band_position(const Axis& axis, std::span<const double> absorbance, double expected, double fraction) {
    constexpr int side = 600;
    constexpr int searched = side / 3;
    constexpr double least_height = 0.01;
    Axis fine{axis.unit};
    for (int i = -side; i <= side; ++i)
        fine.values.push_back(
            std::clamp(expected * (1 + 0.007 * i / searched), axis.values.front(), axis.values.back()));
    const std::vector<double> curve = Resampler(axis, fine)(absorbance);
    const auto first = curve.begin() + side - searched;
    const auto last = curve.begin() + side + searched;
    const auto peak = std::max_element(first, last + 1);
    const double height =
        *peak - std::max(*std::min_element(curve.begin(), peak), *std::min_element(peak, curve.end()));
    if (peak == first || peak == last || !(height > least_height) || count_nan(curve) > 0)
        return not_a_number;

    const double cut = *peak - fraction * height;
    auto at = peak;
    while (at != curve.begin() && at[-1] > cut) --at;
    double moment = 0;
    double area = 0;
    for (; at != curve.end() && *at > cut; ++at) {
        moment += (*at - cut) * fine.values[at - curve.begin()];
        area += *at - cut;
    }
    return moment / area;
}

double noise_between(const std::vector<double>& nm, const std::vector<std::vector<double>>& spectra,
                     double from_nm, double to_nm) {
    std::vector<double> left;
    for (std::size_t next = 1; next < spectra.size(); ++next) {
        std::vector<double> x;
        std::vector<double> y;
        for (std::size_t i = 0; i < nm.size(); ++i)
            if (nm[i] >= from_nm && nm[i] < to_nm) {
                x.push_back(nm[i]);
                y.push_back(spectra[next][i] - spectra[next - 1][i]);
            }
        if (x.size() < 5) return not_a_number;
        const Line line = fit_line(x, y);
        const auto count = static_cast<double>(x.size());
        for (std::size_t i = 0; i < x.size(); ++i)
            left.push_back((y[i] - line(x[i])) * std::sqrt(count / (count - 2) / 2));
    }
    return deviation(left);
}

std::vector<double> with_axis_corrected(const Axis& axis, std::vector<double> values, double scale) {
    if (scale == 1) return values;
    Axis where = axis;
    for (double& value : where.values)
        value = std::clamp(value / scale, axis.values.front(), axis.values.back());
    return Resampler(axis, where)(values);
}

}  // namespace albedo::calibration
