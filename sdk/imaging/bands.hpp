#pragma once

#include <cstddef>
#include <vector>

#include "imaging/image.hpp"

namespace albedo::imaging {

/// The one to three bands in which objects are told from the background. Judges by a few rows, and takes the
/// rim of the region for background.
std::vector<std::size_t> telling_bands(const Image& image, Region region);

}  // namespace albedo::imaging
