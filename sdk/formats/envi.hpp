// ENVI cubes: a text header beside a file of bare values. Either of the two may be named.
#pragma once

#include <optional>

#include "albedo/cube.hpp"
#include "core/files.hpp"

namespace albedo::formats {

std::optional<Path> find_envi_header(const Path& path);
Cube read_envi(const Path& path);

bool is_envi_extension(const std::string& extension);
void write_envi(const Cube& cube, const Path& path, bool overwrite);

}  // namespace albedo::formats
