#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <vector>

namespace albedo {

/// In pixels; the centre of the top left pixel is (0, 0).
struct Point {
    double x = 0;
    double y = 0;
};

/// One seed of a tray, one kernel in a spectrometer, or a region that the user chose.
struct Seed {
    std::string id{};

    Point centre{};
    std::vector<Point> outline{};  ///< Empty for a spectrometer's kernel, which has no shape.
    double area = 0;               ///< Sizes are in mm, or in pixels where the scale is not known.
    double length = 0;             ///< The extent along the outline's main axis.
    double width = 0;              ///< The extent across it.

    std::vector<double> spectrum{};  ///< NaN in a band where over 1% of the seed's pixels are invalid.
    std::size_t invalid = 0;         ///< Invalid values met, over all bands.
    bool moved = false;              ///< Its bands do not show the same place, so all of its spectrum is NaN.

    std::string label{};  ///< Set by a model: a class, "unknown" or "invalid".
    std::string best{};   ///< The nearest class, also when the label is "unknown".
    double confidence = 0;
    double value = std::numeric_limits<double>::quiet_NaN();  ///< Set by a regression.
};

}  // namespace albedo
