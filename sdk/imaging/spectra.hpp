#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "albedo/seed.hpp"
#include "imaging/image.hpp"

namespace albedo::imaging {

/// A set of pixels that is not empty.
struct Pixels {
    /// Each run is part of one row, and they are in reading order.
    explicit Pixels(std::vector<Region> row_runs);

    std::vector<Region> runs;
    Region box;
    std::size_t count = 0;
};

/// Gives each seed the mean spectrum of its pixels. Skipping invalid pixels would darken a seed whose
/// brightest ones saturate, so a band in which over 1% are invalid is NaN. So is every band of a seed that
/// moved.
void measure_spectra(const Image& image, std::span<const Pixels> pixels, std::span<Seed> seeds);

/// Each rectangle as if it were a seed, with all of its pixels.
std::vector<Seed> measure_regions(const Image& image, const std::vector<Region>& regions);

}  // namespace albedo::imaging
