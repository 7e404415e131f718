#pragma once

#include <vector>

namespace albedo::calibration {

/// Where each pixel of the undistorted grid lies on the sensor: its own position plus a shift. Shifts are
/// given at every 16th pixel, row after row, and are bilinear in between. Without any, nothing moves.
struct Warp {
    static constexpr int spacing = 16;

    /// The nodes along a side, whose last is at or beyond its end.
    static constexpr int nodes(int pixels) { return (pixels + spacing - 1) / spacing + 1; }

    std::vector<float> shift_x;
    std::vector<float> shift_y;
};

}  // namespace albedo::calibration
