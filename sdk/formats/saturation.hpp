#pragma once

#include <algorithm>
#include <limits>

#include "albedo/cube.hpp"

namespace albedo::formats {

/// Headers do not give the sensor's depth, but counts whose highest is just that of a usual one were clipped.
template <class Stored>
double saturation_of(const Cube& cube) {
    const double highest = *std::ranges::max_element(cube.values());
    return highest == 1023 || highest == 4095 || highest == 16383 || highest == 65520
               ? highest
               : static_cast<double>(std::numeric_limits<Stored>::max());
}

template <class Stored>
Cube with_saturation(const Cube& cube) {
    CubeInfo info = cube.info();
    info.saturation = saturation_of<Stored>(cube);
    return {info, std::shared_ptr<float>(std::make_shared<Cube>(cube), cube.values().data())};
}

}  // namespace albedo::formats
