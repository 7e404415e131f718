#include "calibration/strobe_response.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/resampling.hpp"

namespace albedo::calibration {

double StrobeResponse::gain(double pulse_us) const {
    if (pulse_us < pulses_us.front() || pulse_us > pulses_us.back())
        fail(ErrorCode::calibration,
             "a strobe of {:g} us is outside the calibrated {:g} to {:g}; tune the light again", pulse_us,
             pulses_us.front(), pulses_us.back());
    // The pulses are about evenly spaced in their logarithms, and the curve is nearly straight there.
    const auto logarithms = [](std::vector<double> values) {
        for (double& value : values) value = std::log(value);
        return values;
    };
    const Resampler between(Axis{AxisUnit::index, logarithms(pulses_us)},
                            Axis{AxisUnit::index, logarithms({pulse_us})});
    return std::exp(between(logarithms(gains)).front());
}

double StrobeResponse::pulse_for(double wanted_gain) const {
    double enough = pulses_us.front();
    double too_long = pulses_us.back() + 1;
    while (too_long - enough > 1) {
        const double middle = std::floor((enough + too_long) / 2);
        (gain(middle) <= wanted_gain ? enough : too_long) = middle;
    }
    return enough;
}

Offsets fit_offsets(std::span<const float> brief, double brief_us, std::span<const float> lengthy,
                    double lengthy_us) {
    Offsets offsets{{brief.begin(), brief.end()}, std::vector<float>(brief.size())};
    const auto per_span = static_cast<float>(lengthy_us > brief_us ? 1 / (lengthy_us - brief_us) : 0);
    for (std::size_t i = 0; i < brief.size(); ++i) {
        offsets.per_us[i] = (lengthy[i] - brief[i]) * per_span;
        offsets.at_zero[i] -= offsets.per_us[i] * static_cast<float>(brief_us);
    }
    return offsets;
}

FlatField<std::uint16_t> carried_over(const FlatField<std::uint16_t>& field, const Offsets& offsets,
                                      double gain, double old_exposure_us, double new_exposure_us) {
    FlatField<std::uint16_t> result = field;
    result.counts_per_step = field.saturation * std::max(gain, 1.0) / 65000;
    for (std::size_t i = 0; i < field.white.size(); ++i) {
        const auto carry = [&](std::uint16_t steps) {
            const double light = steps * field.counts_per_step - offsets.at(i, old_exposure_us);
            return (offsets.at(i, new_exposure_us) + gain * light) / result.counts_per_step;
        };
        const double white = carry(field.white[i]);
        const double dark = carry(field.dark[i]);
        const bool valid = field.white[i] > field.dark[i] && white < 65535 && dark > -0.5;
        result.white[i] = valid ? static_cast<std::uint16_t>(std::lrint(white)) : 0;
        result.dark[i] = valid ? static_cast<std::uint16_t>(std::lrint(dark)) : 0;
    }
    return result;
}

}  // namespace albedo::calibration
