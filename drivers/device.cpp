#include "drivers/device.hpp"

#include "core/fail.hpp"
#include "core/statistics.hpp"

namespace albedo::drivers {

void Optics::check() const {
    constexpr std::size_t most_points = std::size_t{1} << 22;
    const bool range_is_sampled = lowest_per_cm > 0 && lowest_per_cm < highest_per_cm && path_step_cm > 0 &&
                                  highest_per_cm * path_step_cm <= 0.5;
    const bool can_transform = range_is_sampled && points >= 64 && full_scale > 0;
    if (points < 1 || points > most_points || directions < 1 || directions > 2 ||
        (output == Output::interferogram && !can_transform))
        fail(ErrorCode::device,
             "the device declares an impossible spectrometer; update its firmware or its driver");
}

void Spectrometer::switch_lamp(bool /*on*/, const Deadline& /*deadline*/) {
    fail(ErrorCode::usage, "it has no lamp switch");
}

Microseconds Spectrometer::set_integration(Microseconds /*wanted*/, const Deadline& /*deadline*/) {
    fail(ErrorCode::usage, "its integration time cannot be set");
}

void Spectrometer::take_background(std::size_t /*scans*/, const Deadline& /*deadline*/) {
    fail(ErrorCode::usage, "it keeps no background");
}

double Device::temperature_celsius(const Deadline& /*deadline*/) {
    return not_a_number;
}

}  // namespace albedo::drivers
