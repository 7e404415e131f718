#pragma once

#include <vector>

#include "imaging/blob.hpp"

namespace albedo::imaging {

/// The seeds that touch in a blob, or the blob itself. It is cut only between notches on both sides, or
/// from a very sharp one, neither of which a kidney has. `cover` lies over the blob's box, and is about 1 on
/// the blob, 0 off it and in between on its edge.
std::vector<Blob> split_clump(const Blob& blob, const cv::Mat1f& cover);

/// Of the outer edge. A blob without any is no clump.
std::size_t count_bays(const Blob& blob);

}  // namespace albedo::imaging
