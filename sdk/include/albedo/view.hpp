// Pictures for a screen.
#pragma once

#include <cstdint>
#include <vector>

#include "albedo/axis.hpp"

namespace albedo {

struct SnapshotOptions {
    int band = -1;    ///< Counted from 0, and shown in grey. With -1 the picture is in colour.
    int side = 1100;  ///< Whole blocks of pixels are averaged until neither side is longer.
};

/// To look at, never to measure. Invalid and saturated pixels are magenta.
struct Snapshot {
    int width = 0;
    int height = 0;
    bool true_colour = false;  ///< Otherwise it is grey, or three bands stand for red, green and blue.
    std::vector<std::uint8_t> jpeg{};
};

/// What an instrument sees at this moment, without any calibration.
struct LiveView {
    Axis bands = Axis();  ///< Of a head, as are `band` and `picture`.
    int band = 0;
    Snapshot picture = Snapshot();
    Spectrum spectrum = Spectrum();  ///< Of a spectrometer: the single beam, or its own absorbance.

    /// The share of the detector's range that the brightest values reach. NaN for an absorbance.
    double fill = 0;
    double saturated = 0;  ///< The share of the pixels or points.

    /// The steepest edges in the middle of a head's view, against its contrast: about 1 if they are two
    /// pixels wide, and less as they blur. NaN for a plain view.
    double sharpness = 0;
};

}  // namespace albedo
