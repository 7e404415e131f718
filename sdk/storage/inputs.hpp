// Whatever a path names: a run, or what the readers of formats take.
#pragma once

#include <string>

#include "formats/cube_source.hpp"

namespace albedo::storage {

formats::CubeSource open_cube(const std::string& path);

}  // namespace albedo::storage
