// Swapped LED cables calibrate perfectly on white. Coloured tiles of known spectrum show which band is which.
#pragma once

#include <vector>

#include "albedo/axis.hpp"

namespace albedo::calibration {

/// For each tile, its reflectance in each band.
using Tiles = std::vector<std::vector<double>>;

/// Throws `usage` if there are two bands that the tiles cannot tell apart.
void check_tiles(const Axis& bands, const Tiles& known);

/// Throws `mismatch` unless each band is near its own known values, and nearer than to any other band's.
void check_band_identity(const Axis& bands, const Tiles& known, const Tiles& measured);

}  // namespace albedo::calibration
