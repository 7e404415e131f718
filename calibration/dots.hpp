#pragma once

#include <span>
#include <vector>

#include "albedo/seed.hpp"

namespace albedo::calibration {

/// The centres of the whole dots in a flat-fielded image of a dotted plate, dark on light or light on dark.
std::vector<Point> find_dots(std::span<const float> image, int width, int height);

}  // namespace albedo::calibration
