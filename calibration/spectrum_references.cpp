#include "calibration/spectrum_references.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/fail.hpp"
#include "core/resampling.hpp"
#include "core/statistics.hpp"

namespace albedo::calibration {
namespace {

struct Mean {
    std::vector<double> values;
    std::vector<double> errors2;
};

Mean mean_of(const SpectrumFormat& format, const Scans& scans, std::size_t points) {
    Mean result{std::vector<double>(points), std::vector<double>(points)};
    const std::size_t count = scans.directions.size();
    std::vector<double> column(count);
    for (std::size_t point = 0; point < points && count > 0; ++point) {
        for (std::size_t scan = 0; scan < count; ++scan) {
            const double value = scans.counts[scan * points + point];
            column[scan] = format.absorbance                                     ? std::pow(10.0, -value)
                           : format.full_scale > 0 && value >= format.full_scale ? not_a_number
                                                                                 : value;
        }
        result.values[point] = mean(column);
        if (count > 1) result.errors2[point] = std::pow(deviation(column), 2) / static_cast<double>(count);
    }
    return result;
}

double linear(const SpectrumFormat& format, double counts) {
    double response = format.nonlinearity.empty() ? 1 : 0;
    double power = 1;
    for (const double k : format.nonlinearity) response += k * std::exchange(power, power * counts);
    return response > 0 ? counts / response : not_a_number;
}

void check_axis(const Axis& axis, const Scans& scans) {
    if (axis.unit != scans.axis.unit || !std::ranges::equal(axis.values, scans.axis.values, same_point))
        fail(ErrorCode::calibration, "the device now gives {}, and gave {} for the white; calibrate again",
             scans.axis.describe(), axis.describe());
}

}  // namespace

void check_white(const SpectrumFormat& format, const Scans& white) {
    const std::vector<double> values = mean_of(format, white, white.axis.size()).values;
    if (count_nan(values) * 50 > values.size())
        fail(ErrorCode::calibration, "the white saturates at {} points; shorten the integration time",
             count_nan(values));
    if (format.absorbance && !(std::abs(median(values) - 1) < 0.01))
        fail(ErrorCode::calibration,
             "the white reads {:.3f} against its own background; keep it still, and let the instrument warm "
             "up",
             median(values));
}

SpectrumReferences average_references(const SpectrumFormat& format, const Scans& white, const Scans& dark) {
    if (!dark.directions.empty()) check_axis(white.axis, dark);
    const std::size_t points = white.axis.size();
    const Mean bright = mean_of(format, white, points);
    const Mean offset = mean_of(format, dark, points);
    SpectrumReferences references{format, white.axis, std::vector<double>(points, 1), offset.values,
                                  std::vector<double>(points, 1)};
    for (std::size_t i = 0; i < points && !format.absorbance; ++i) {
        const double signal = bright.values[i] - offset.values[i];
        references.white[i] = signal > 3 * std::sqrt(bright.errors2[i] + offset.errors2[i])
                                  ? linear(format, signal)
                                  : not_a_number;
    }
    if (count_nan(references.white) * 2 > points || median(offset.values) > 0.7 * median(bright.values))
        fail(ErrorCode::calibration,
             "the white is not clearly above the dark; check the lamp, and that the beam was blocked");
    return references;
}

Reflectance SpectrumReferences::operator()(const Scans& scans) const {
    check_axis(axis, scans);
    Reflectance result{mean_of(format, scans, axis.size()).values};
    for (std::size_t i = 0; double& value : result.values) {
        value = linear(format, value - dark[i]) / white[i] * white_reflectance[i];
        ++i;
    }
    return result;
}

}  // namespace albedo::calibration
