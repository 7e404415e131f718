#pragma once

#include <cstddef>
#include <vector>

#include "albedo/seed.hpp"

namespace albedo {

/// Against the middle band, in the middle of the view.
struct BandGeometry {
    std::size_t dots = 0;
    Point shift{};
    double scale = 1;
    double registration_before_px =
        0;  ///< The RMS distance of its dots from the same ones in the middle band.
    double registration_after_px = 0;
};

struct DotResidual {
    Point dot{};
    Point error{};
};

/// What images of a dotted plate say of a lens. Lengths are in the images' pixels. Each error "after" is that
/// of dots which were left out of the fit, a fifth at a time; only that of the lines is not.
struct GeometryFit {
    int width = 0;
    int height = 0;
    std::size_t dots = 0;      ///< Those used, in the middle band.
    std::size_t outliers = 0;  ///< Those that lie far off the fit, as under dust.
    double coverage = 0;       ///< The share of the view's width or height that they span, whichever is less.
    double pitch_px = 0;
    double rotation_degrees = 0;
    Point centre{};                 ///< Of the distortion. It means little where there is none.
    double distortion_percent = 0;  ///< At the outermost dot. Barrel distortion is negative.

    double rms_before_px = 0;  ///< All bands' dots, from the best perspective view of a square grid.
    double rms_after_px = 0;
    double line_rms_before_px = 0;  ///< The middle band's dots, from straight lines along rows and columns.
    double line_rms_after_px = 0;
    double registration_before_px = 0;  ///< Of the worst band.
    double registration_after_px = 0;

    std::vector<BandGeometry> bands{};
    std::vector<DotResidual> residuals{};  ///< Of the middle band.
};

}  // namespace albedo
