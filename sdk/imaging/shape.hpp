#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "albedo/seed.hpp"

namespace albedo::imaging {

/// 1 for an ellipse, and less for any other shape.
double ellipse_compactness(const cv::Moments& m);

/// A seed with this outline, and the centre, sizes and shape that follow from it. `scale` is a pixel's size.
Seed seed_within(std::vector<Point> outline, double scale);

}  // namespace albedo::imaging
