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

CalibrationStatus Calibration::status(double temperature_celsius) const {
    using enum CalibrationState;
    constexpr double clock_tolerance_s = 300;
    const double now = seconds_since_1970();
    if (now > info.expires)
        return {expired,
                fmt::format("the calibration of {} expired at {}; calibrate again", iso_time(info.time),
                            iso_time(info.expires)),
                info};
    if (now < info.time - clock_tolerance_s)
        return {
            expired,
            fmt::format("the calibration is dated {}, in the future; check the clock, and calibrate again",
                        iso_time(info.time)),
            info};
    if (const double moved = std::abs(temperature_celsius - info.temperature_celsius) / tolerance_kelvin;
        moved > 0.8)
        return {
            moved > 1 ? expired : due,
            fmt::format("the temperature is {:.1f} C, and was {:.1f} C at the calibration; let it settle, "
                        "and calibrate again",
                        temperature_celsius, info.temperature_celsius),
            info};
    if (info.expires - now < (info.expires - info.time) / 8)
        return {due, "the calibration is about to expire; calibrate again before a long run", info};
    return {valid, "", info};
}

void Calibration::check_valid(double temperature_celsius) const {
    if (const CalibrationStatus now = status(temperature_celsius); now.state == CalibrationState::expired)
        throw Error(ErrorCode::calibration, now.reason);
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
