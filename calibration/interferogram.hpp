// From an interferogram to a single-beam spectrum.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/names.hpp"

namespace albedo::calibration {

enum class Window {
    boxcar,
    triangular,
    norton_beer_weak,
    norton_beer_medium,
    norton_beer_strong,
    happ_genzel,
    blackman_harris_3,
    blackman_harris_4,
};
enum class Phase { mertz, magnitude };

inline constexpr Names<Window, 8> windows{
    "apodisation",
    {"boxcar", "triangular", "norton-beer-weak", "norton-beer-medium", "norton-beer-strong", "happ-genzel",
     "blackman-harris-3", "blackman-harris-4"}};
inline constexpr Names<Phase, 2> phases{"phase correction", {"mertz", "magnitude"}};

struct Apodisation {
    Window window = Window::norton_beer_medium;
    std::size_t half_width = 0;  ///< In points, from the centre burst to where the window ends.

    double weight(std::ptrdiff_t from_burst) const;
};

struct Transform {
    Apodisation apodisation;
    std::size_t fft_size = 0;   ///< Even. What it has beyond the window is zero filling.
    bool single_sided = false;  ///< The side before the burst is the short one.
    Phase phase = Phase::mertz;
    Apodisation phase_apodisation;
};

/// `burst` is the index of the centre burst. Bin k of the fft_size / 2 + 1 lies at k / (fft_size * path
/// step).
std::vector<double> single_beam(std::span<const double> scan, std::size_t burst, const Transform& transform);

/// The standard error in a bin of `single_beam`, for white noise of 1 in each point.
double noise_gain(const Transform& transform);

/// The index of the point that is furthest from the mean.
std::size_t find_burst(std::span<const double> scan);

}  // namespace albedo::calibration
