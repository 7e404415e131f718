#include "sdk/measurement/calibration.hpp"

#include <cmath>
#include <utility>

#include "calibration/correction.hpp"
#include "core/fail.hpp"
#include "sdk/measurement/stamps.hpp"

namespace albedo {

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
            const BandCalibration& fit = head.bands[band];
            calibration::correct(
                {head.width, head.height, {raw.get() + band * pixels, pixels}, fit.flat_field, fit.warp},
                region, out);
        }};
}

}  // namespace albedo
