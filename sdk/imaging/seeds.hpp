#pragma once

#include <vector>

#include "albedo/seed.hpp"
#include "imaging/image.hpp"

namespace albedo::imaging {

using Outline = std::vector<Point>;

/// Objects that were seen and not measured.
struct LeftOut {
    std::vector<Outline> edge{};      ///< The border of the region cuts them.
    std::vector<Outline> rejected{};  ///< They have no seed's size or shape.
};

struct FoundSeeds {
    std::vector<Seed> seeds{};  ///< In reading order, without ids.
    LeftOut left_out = LeftOut();
};

/// Finds and measures the seeds on a plain background.
FoundSeeds find_seeds(const Image& image, const SeedOptions& options);

}  // namespace albedo::imaging
