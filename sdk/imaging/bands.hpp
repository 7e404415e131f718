#pragma once

#include <cstddef>
#include <vector>

#include "imaging/image.hpp"

namespace albedo::imaging {

/// How far within the region its rim lies. Undistortion leaves the outermost pixels invalid.
int rim_inset(const Image& image, Region region);

/// The one to three bands in which objects are told from the background. Judges by a few rows, and takes the
/// rim of the region for background.
std::vector<std::size_t> telling_bands(const Image& image, Region region, int inset);

}  // namespace albedo::imaging
