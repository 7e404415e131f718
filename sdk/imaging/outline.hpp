// Each takes a blob's filled mask, and where its first pixel lies.
#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "albedo/seed.hpp"
#include "imaging/pixels.hpp"

namespace albedo::imaging {

/// Runs round the mask where `values` cross `level`, to a fraction of a pixel. Where they do not, as along a
/// cut, it runs midway between the pixels.
std::vector<Point> trace_outline(const cv::Mat1b& mask, cv::Point origin, const cv::Mat1f& values,
                                 float level);

/// Without the two outermost layers, which mix with the background. A thin mask gives up fewer.
Pixels inner_pixels(const cv::Mat1b& mask, cv::Point origin);

}  // namespace albedo::imaging
