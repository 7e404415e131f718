#pragma once

#include <span>

#include "albedo/seed.hpp"
#include "imaging/image.hpp"

namespace albedo::imaging {

/// Flags each seed that lies over about a pixel away in the repeated frame from where it lay in the first
/// one, and makes all its bands NaN. A change of brightness alone is no motion.
void flag_moved(const Image& image, std::span<Seed> seeds);

}  // namespace albedo::imaging
