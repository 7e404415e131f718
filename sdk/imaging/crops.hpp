#pragma once

#include "albedo/seed.hpp"
#include "core/picture.hpp"
#include "imaging/colour.hpp"

namespace albedo::imaging {

struct Crop {
    Cube cube;
    Picture mask;  ///< White within the outline.
};

/// The seed's box, with a little of its surroundings.
Crop crop(const Image& image, const Seed& seed);

/// The same as a picture, reduced if it has more than `side` pixels either way.
Picture thumbnail(const Image& image, const Observer& observer, const Seed& seed, int side);

/// What a network is shown: a square of `window`, in the unit of sizes, about the seed. The background is
/// removed, the picture is brought to `side` pixels and smoothed, and Otsu's threshold trims the seed.
Picture portrait(const Image& image, const Observer& observer, const Seed& seed, double window, int side);

}  // namespace albedo::imaging
