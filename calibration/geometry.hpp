#pragma once

#include <memory>
#include <vector>

#include "albedo/geometry_fit.hpp"
#include "calibration/warp.hpp"

namespace albedo::calibration {

/// One undistorted grid for all bands. It has the sensor's size, middle and orientation, and the widest view
/// that every band covers.
struct CommonGrid {
    std::vector<Warp> warps;
    double pitch_px = 0;
};

class Geometry {
public:
    /// `dots` has each band's dot centres. Throws `calibration` if too few of them form a grid.
    Geometry(const std::vector<std::vector<Point>>& dots, int width, int height);

    const GeometryFit& figures() const { return figures_; }

    /// Throws `calibration` unless the fit is good enough to measure by.
    CommonGrid common_grid() const;

    struct Maps;

private:
    GeometryFit figures_;
    std::shared_ptr<const Maps> maps_;
};

}  // namespace albedo::calibration
