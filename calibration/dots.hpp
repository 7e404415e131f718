#pragma once

#include <optional>
#include <vector>

#include "albedo/seed.hpp"
#include "calibration/plane.hpp"

namespace albedo::calibration {

struct DotPattern {
    double diameter_px;
    bool dark;
};

/// Nothing if the image shows no grid of dots.
std::optional<DotPattern> find_pattern(Plane image);

/// The centres of the whole dots, and of any dust that looks like one. The light may be uneven.
std::vector<Point> find_dots(Plane image, DotPattern pattern);

}  // namespace albedo::calibration
