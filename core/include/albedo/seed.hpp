#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "albedo/cube.hpp"

namespace albedo {

/// In pixels; the centre of the top left pixel is (0, 0).
struct Point {
    double x = 0;
    double y = 0;
};

/// Of an outline, and without unit. docs/seeds.md gives the formulas.
struct Shape {
    double compactness_circle = 0;
    double compactness_ellipse = 0;
    double beta_a = 0;                ///< The pointed end.
    double beta_b = 0;                ///< The blunt end.
    double vertical_skewness = 0;     ///< Along the main axis, with the pointed end up. Never positive.
    double vertical_orientation = 0;  ///< 1 if the pointed end faces the top of the image, -1 the bottom.
};

/// CIELab under D65. NaN where the bands give no colour.
struct Colour {
    double lightness = std::numeric_limits<double>::quiet_NaN();
    double a = std::numeric_limits<double>::quiet_NaN();
    double b = std::numeric_limits<double>::quiet_NaN();
    double saturation = std::numeric_limits<double>::quiet_NaN();  ///< The chroma.
    double hue = std::numeric_limits<double>::quiet_NaN();         ///< In radians.
};

/// One seed of a tray, one kernel in a spectrometer, or a region that the user chose.
struct Seed {
    std::string id{};

    Point centre{};
    std::vector<Point> outline{};  ///< Empty for a spectrometer's kernel, which has no shape.
    double area = 0;               ///< Sizes are in mm, or in pixels where the scale is not known.
    double length = 0;             ///< The extent along the outline's main axis.
    double width = 0;              ///< The extent across it.
    Shape shape{};
    Colour colour{};
    bool touching = false;  ///< It was cut from a clump.

    std::vector<double> spectrum{};  ///< NaN in a band where over 1% of the seed's pixels are invalid.
    std::vector<double> spread{};    ///< The standard deviation of its pixels in each band.
    std::size_t invalid = 0;         ///< Invalid values met, over all bands.
    bool moved = false;              ///< Its bands do not show the same place, so all of its spectrum is NaN.

    std::string label{};  ///< Set by a model: a class, "unknown" or "invalid".
    std::string best{};   ///< The nearest class, also when the label is "unknown".
    double confidence = 0;
    double value = std::numeric_limits<double>::quiet_NaN();  ///< Set by a regression.
};

/// Sizes are in mm, or in pixels where the scale is not known.
struct SeedOptions {
    Region region{};        ///< One without pixels means the whole frame.
    double min_length = 0;  ///< With 0, dust is told by how much smaller it is than the seeds.
    double max_length = 0;  ///< With 0, large objects are left out only if they have no seed's shape.

    /// Keeps a lone object in the middle of the frame even if the border cuts it, as in a close-up.
    bool close_up = false;
};

}  // namespace albedo
