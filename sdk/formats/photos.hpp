// Ordinary images, as cubes of counts with a band for each colour. Values are as stored, and alpha is
// dropped.
#pragma once

#include <string_view>

#include "formats/cube_source.hpp"

namespace albedo::formats {

/// The results read from `bytes`.
CubeSource parse_jpeg(std::string_view bytes);
CubeSource parse_png(std::string_view bytes);

/// How many values a byte of a compressed image can stand for, with room to spare.
inline constexpr double image_expansion = 32768;

/// Throws if an image claims a size that no camera has, or that its `bytes` cannot hold.
void check_image(std::size_t width, std::size_t height, std::size_t bands, std::size_t bytes,
                 double expansion);

}  // namespace albedo::formats
