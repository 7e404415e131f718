// TIFF, through the system's libtiff. Each colour of each page is a band.
#pragma once

#include "formats/cube_source.hpp"

namespace albedo::formats {

CubeSource open_tiff(const Path& path);

/// A page for each band. The first page's description holds the axis and the rest, as an ENVI header does.
void write_tiff(const CubeSource& cube, const Path& path, bool overwrite);

}  // namespace albedo::formats
