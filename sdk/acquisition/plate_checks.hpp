// What a head must see of each plate. Each check throws `calibration`, with the cause and the remedy.
#pragma once

#include <vector>

#include "calibration/plane.hpp"
#include "sdk/acquisition/head.hpp"

namespace albedo::acquisition {

/// A first look at the white in one band. Levels are above the offset, as shares of the sensor's range.
struct WhiteLook {
    double dim = 0;     ///< A tenth of the pixels lie below this,
    double bright = 0;  ///< and a tenth above this.
    double saturated = 0;
};

WhiteLook look_at(std::span<const std::uint16_t> frame, double offset, double saturation);

/// `stray` is what an exposure for the white gathers with the LEDs off, as a share of the range.
void check_room_light(double stray);

/// `image` is that of the brightest band. `last` has the figures of the last calibration, if any.
void check_white(const HeadParts& parts, const std::vector<WhiteLook>& looks, calibration::Plane image,
                 double reflectance, const Figures& last);

void check_clean(calibration::Plane white_signal);

/// `share` is the dark's signal as a share of the white's, and `certified` what it should be without flare.
void check_dark(double share, double certified, double last_share);

/// Says what an image of reflectance without a grid of dots shows in its place.
[[noreturn]] void refuse_as_dots(calibration::Plane image);

std::string white_figure(double wavelength_nm);

}  // namespace albedo::acquisition
