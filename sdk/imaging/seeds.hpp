#pragma once

#include <cstddef>
#include <vector>

#include "albedo/seed.hpp"
#include "imaging/image.hpp"

namespace albedo::imaging {

struct FoundSeeds {
    std::vector<Seed> seeds;  ///< In reading order, without ids.
    std::size_t edge = 0;     ///< Objects that the border of the region cuts, which are not measured.
};

/// Finds and measures the separate objects on a plain background.
FoundSeeds find_seeds(const Image& image, Region region);

}  // namespace albedo::imaging
