#pragma once

#include "core/picture.hpp"
#include "formats/cube_source.hpp"

namespace albedo::formats {

/// The cube in rough colour, stretched for the eye. Invalid pixels are magenta.
Picture preview(const CubeSource& cube);

}  // namespace albedo::formats
