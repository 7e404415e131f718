#pragma once

#include "core/files.hpp"
#include "core/picture.hpp"

namespace albedo::formats {

std::string png_bytes(const Picture& picture);
void write_png(const Picture& picture, const Path& path, bool overwrite);

}  // namespace albedo::formats
