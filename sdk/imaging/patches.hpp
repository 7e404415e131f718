#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "albedo/cube.hpp"

namespace albedo::imaging {

/// An area that holds the boxes from `first` up to `end`.
struct Patch {
    Region area;
    std::size_t first = 0;
    std::size_t end = 0;
};

/// Joins boxes that follow each other closely, since short rows are read far more slowly than long ones.
std::vector<Patch> patches_of(std::span<const Region> boxes, int frame_width);

}  // namespace albedo::imaging
