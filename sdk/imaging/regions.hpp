// Areas that the user chose, each measured as if it were a seed, with all of its pixels.
#pragma once

#include <vector>

#include "albedo/seed.hpp"
#include "imaging/image.hpp"

namespace albedo::imaging {

std::vector<Point> polygon_of(Region rectangle);

std::vector<Seed> measure_polygons(const Image& image, const std::vector<std::vector<Point>>& polygons);

/// One for each connected area of one colour other than black, from the top down.
std::vector<Seed> measure_mask(const Image& image, const Cube& mask);

/// Throws unless it has the image's size and one or three bands. Returns each pixel's colour as 0xRRGGBB, or
/// its grey value.
std::vector<int> mask_colours(const Cube& mask, Region frame);

}  // namespace albedo::imaging
