#pragma once

#include <vector>

#include "albedo/seed.hpp"
#include "imaging/blob.hpp"
#include "imaging/pixels.hpp"

namespace albedo::imaging {

/// Runs round the blob where `values`, which lie over its box, cross `level`, to a fraction of a pixel. Where
/// they do not, as along a cut, it runs midway between the pixels.
std::vector<Point> trace_outline(const Blob& blob, const cv::Mat1f& values, float level);

/// Without the two outermost layers, which mix with the background. A thin blob gives up fewer.
Pixels inner_pixels(const Blob& blob);

}  // namespace albedo::imaging
