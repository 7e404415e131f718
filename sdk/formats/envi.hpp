// ENVI cubes: a text header beside a file of bare values. Either of the two may be named.
#pragma once

#include <optional>

#include "formats/cube_source.hpp"
#include "formats/envi_header.hpp"

namespace albedo::formats {

std::optional<Path> find_envi_header(const Path& path);
CubeSource open_envi(const Path& path);
CubeSource open_envi(const EnviHeader& header, InputFile data, bool compressed);

bool is_envi_extension(const std::string& extension);
void write_envi(const CubeSource& cube, const Path& path, bool overwrite);

}  // namespace albedo::formats
