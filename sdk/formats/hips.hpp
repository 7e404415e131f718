// Videometer HIPS images: a text header, a block of parameters, and the bands.
#pragma once

#include <string_view>

#include "formats/cube_source.hpp"

namespace albedo::formats {

/// The result reads from `bytes`.
CubeSource parse_hips(std::string_view bytes);

}  // namespace albedo::formats
