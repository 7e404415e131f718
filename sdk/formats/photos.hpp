// Ordinary images, as cubes of counts with a band for each colour or page.
#pragma once

#include "albedo/cube.hpp"
#include "core/files.hpp"

namespace albedo::formats {

Cube read_jpeg(const Path& path);
Cube read_png(const Path& path);
Cube read_tiff(const Path& path);

/// Throws if a file claims a size that no camera has.
Cube blank_photo(std::size_t width, std::size_t height, std::size_t bands);

/// Sorts a run of pixels, whose colours lie side by side, into the bands from `first_band` on.
template <class Sample>
void deal_out(std::span<const Sample> samples, std::size_t colours, const Cube& cube,
              std::size_t first_band = 0, std::size_t first_pixel = 0) {
    for (std::size_t colour = 0; colour < colours; ++colour) {
        const std::span<float> band = cube.band(first_band + colour).subspan(first_pixel);
        for (std::size_t i = 0; i < samples.size() / colours; ++i)
            band[i] = static_cast<float>(samples[i * colours + colour]);
    }
}

}  // namespace albedo::formats
