#pragma once

#include <vector>

#include "albedo/seed.hpp"
#include "calibration/warp.hpp"

namespace albedo::calibration {

/// One undistorted grid for all bands. It has the sensor's size, middle and orientation, and the widest view
/// that every band covers.
struct Geometry {
    std::vector<Warp> warps;
    double mm_per_pixel = 0;
    double residual_px = 0;  ///< The worst band's RMS distance between its dots and its fit.
};

/// `dots` has each band's dot centres. Throws `calibration` if they are too few or form no square lattice.
Geometry fit_geometry(const std::vector<std::vector<Point>>& dots, int width, int height, double pitch_mm);

}  // namespace albedo::calibration
