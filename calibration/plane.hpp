#pragma once

#include <span>

namespace albedo::calibration {

/// One band's image, in any unit in which 0 is black. NaN marks an invalid pixel.
struct Plane {
    std::span<const float> values;
    int width;
    int height;
};

}  // namespace albedo::calibration
