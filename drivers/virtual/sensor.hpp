#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "virtual/random.hpp"

namespace albedo::simulation {

/// The light of one strobe.
struct Illumination {
    double white_counts = 0;  ///< What a perfect white gives in the middle of the view.
    double azimuth = 0;       ///< The side of the sphere that the LED is on, which is brighter.
};

/// A 12-bit image sensor behind a lens that vignettes and flares.
class ImageSensor {
public:
    static constexpr std::uint16_t saturation = 4095;

    ImageSensor(int width, int height, double noise_level, Random flaws);

    void expose(std::span<const float> reflectance, Illumination light, double exposure_ms, Random noise,
                std::span<std::uint16_t> counts) const;

private:
    int width_;
    int height_;
    float noise_level_;
    std::vector<float> response_;      ///< Vignetting times the pixel's own gain; 0 for a dead pixel.
    std::vector<float> offset_;        ///< In counts.
    std::vector<float> dark_current_;  ///< In counts per millisecond; large for a hot pixel.
    NoiseTable noise_;
};

}  // namespace albedo::simulation
