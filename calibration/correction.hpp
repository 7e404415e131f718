#pragma once

#include <span>

#include "albedo/cube.hpp"
#include "calibration/flat_field.hpp"
#include "calibration/warp.hpp"

namespace albedo::calibration {

/// A band's raw counts, with all that turns them into undistorted reflectance.
template <class Sample>
struct RawBand {
    int width;
    int height;
    std::span<const Sample> counts;
    const FlatField<Sample>& flat_field;
    const Warp& warp;
};

/// Reflectance and undistortion in one pass over `region` of the undistorted grid, on the caller's thread.
/// Never clips. A value is NaN if one of the pixels it is interpolated from is invalid or off the sensor.
void correct(const RawBand<std::uint16_t>& band, Region region, std::span<float> out);
void correct(const RawBand<float>& band, Region region, std::span<float> out);

}  // namespace albedo::calibration
