#pragma once

#include <cstddef>

#include "imaging/image.hpp"

namespace albedo::imaging {

/// The plain surface that seeds lie on, in the band where they stand out from it best.
struct Background {
    std::size_t band = 0;
    float level = 0;
    float tolerance = 0;  ///< A pixel further than this from the level, either way, is part of an object.
};

/// Judges by a few rows, and takes the rim of the region for background.
Background find_background(const Image& image, Region region);

}  // namespace albedo::imaging
