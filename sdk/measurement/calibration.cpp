#include "sdk/measurement/calibration.hpp"

#include <cmath>
#include <utility>

#include "calibration/correction.hpp"
#include "calibration/performance.hpp"
#include "core/fail.hpp"
#include "sdk/measurement/stamps.hpp"

namespace albedo {

std::string first_difference(Settings calibrated, const Settings& now) {
    for (const auto& [name, value] : now)
        if (calibrated[name] != value)
            return fmt::format("its {} is {}, and was {} at the last calibration", name, value,
                               calibrated[name]);
    return "";
}

calibration::Reflectance Calibration::reflectance(const calibration::Scans& scans) const {
    calibration::Reflectance result = spectra() ? (*spectra())(scans) : (*interferometer())(scans);
    result.values = calibration::with_axis_corrected(axis(), std::move(result.values), axis_scale);
    return result;
}

void Calibration::check_valid(double temperature_celsius) const {
    constexpr double clock_tolerance_s = 300;
    const double now = seconds_since_1970();
    if (now > info.expires)
        fail(ErrorCode::calibration, "the calibration of {} expired at {}; calibrate again",
             iso_time(info.time), iso_time(info.expires));
    if (now < info.time - clock_tolerance_s)
        fail(ErrorCode::calibration,
             "the calibration is dated {}, in the future; check the clock, and calibrate again",
             iso_time(info.time));
    if (std::abs(temperature_celsius - info.temperature_celsius) > tolerance_kelvin)
        fail(ErrorCode::calibration,
             "the temperature is {:.1f} C, and was {:.1f} C at the calibration; let it settle, and calibrate "
             "again",
             temperature_celsius, info.temperature_celsius);
}

imaging::Image calibrated_image(std::shared_ptr<const Calibration> calibration,
                                std::shared_ptr<const std::uint16_t> counts) {
    const HeadCalibration& head = *calibration->head();
    return {
        CubeInfo{head.width, head.height, head.axis, Quantity::reflectance, calibration->info.mm_per_pixel},
        [&head, owner = std::move(calibration), raw = std::move(counts)](std::size_t band, Region region,
                                                                         std::span<float> out) {
            const std::size_t pixels = Region{0, 0, head.width, head.height}.pixels();
            const BandCalibration& fit = head.bands[std::min(band, head.bands.size() - 1)];
            calibration::correct(
                {head.width, head.height, {raw.get() + band * pixels, pixels}, fit.flat_field, fit.warp},
                region, out);
        },
        true};
}

}  // namespace albedo
