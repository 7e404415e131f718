// What carries a band's references over to another strobe time.
#pragma once

#include <vector>

#include "calibration/flat_field.hpp"

namespace albedo::calibration {

/// An LED takes time to rise, and dims as it warms, so its light is measured and not taken to be linear.
struct StrobeResponse {
    std::vector<double> pulses_us;  ///< Rising.
    std::vector<double> gains;      ///< Against the light of the white's pulse.

    /// Throws outside the measured range.
    double gain(double pulse_us) const;

    /// Within the measured range.
    double pulse_for(double wanted_gain) const;
};

/// Each pixel's counts with the LEDs off, which rise with the exposure.
struct Offsets {
    std::vector<float> at_zero;
    std::vector<float> per_us;

    float at(std::size_t pixel, double exposure_us) const {
        return at_zero[pixel] + per_us[pixel] * static_cast<float>(exposure_us);
    }
};

Offsets fit_offsets(std::span<const float> brief, double brief_us, std::span<const float> lengthy,
                    double lengthy_us);

/// The plates as they would read with `gain` times the light, if nothing saturated. The dark plate is lit, so
/// what it has above the offset grows with the light, and the offset does not.
FlatField<std::uint16_t> carried_over(const FlatField<std::uint16_t>& field, const Offsets& offsets,
                                      double gain, double old_exposure_us, double new_exposure_us);

}  // namespace albedo::calibration
