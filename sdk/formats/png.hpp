#pragma once

#include "core/files.hpp"
#include "core/picture.hpp"

namespace albedo::formats {

void write_png(const Picture& picture, const Path& path, bool overwrite);

}  // namespace albedo::formats
