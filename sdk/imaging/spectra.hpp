#pragma once

#include <span>

#include "albedo/seed.hpp"
#include "imaging/image.hpp"
#include "imaging/pixels.hpp"

namespace albedo::imaging {

/// Gives each seed the mean, the spread and the colour of its pixels. Skipping invalid pixels would darken a
/// seed whose brightest ones saturate, so a band in which over 1% are invalid is NaN. So is every band of a
/// seed that moved.
void measure_spectra(const Image& image, std::span<const Pixels> pixels, std::span<Seed> seeds);

}  // namespace albedo::imaging
