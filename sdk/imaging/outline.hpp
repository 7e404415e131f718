#pragma once

#include <optional>
#include <vector>

#include <opencv2/core.hpp>

#include "albedo/seed.hpp"
#include "imaging/background.hpp"
#include "imaging/spectra.hpp"

namespace albedo::imaging {

struct Outlined {
    Seed seed;      ///< With its outline, centre and sizes.
    Pixels inside;  ///< Without the two outermost layers, which mix with the background.
};

/// Redraws a rough contour where the object has half of its own contrast, to a fraction of a pixel.
std::optional<Outlined> trace_outline(const Image& image, const Background& background,
                                      const std::vector<cv::Point>& rough);

}  // namespace albedo::imaging
