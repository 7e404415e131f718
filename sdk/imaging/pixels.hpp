#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "albedo/cube.hpp"
#include "albedo/seed.hpp"

namespace albedo::imaging {

/// A set of pixels.
struct Pixels {
    Pixels() = default;

    /// Each run is part of one row, and they are in reading order.
    explicit Pixels(std::vector<Region> row_runs);

    /// Those that are not 0 in `mask`, which covers `area` row after row.
    Pixels(std::span<const std::uint8_t> mask, Region area);

    /// Those of the frame whose centres lie within the polygon.
    Pixels(const std::vector<Point>& polygon, Region frame);

    /// 255 for each of them, over an area that holds them all.
    std::vector<std::uint8_t> mask(Region area) const;

    std::vector<Region> runs;
    Region box;
    std::size_t count = 0;
};

}  // namespace albedo::imaging
