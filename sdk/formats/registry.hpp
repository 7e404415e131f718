// Every format that is read or written. A file is known by its first bytes, and else by its extension; one
// that is to be written, by its extension.
#pragma once

#include "core/files.hpp"
#include "formats/content.hpp"

namespace albedo::formats {

enum class FileKind { unknown, spectra, table, image, cube };

FileKind kind_of_file(const Path& path);

/// A file or a folder. Errors name it, as do those that come later from a cube.
Content read(const Path& path, bool resample = false);

void write(const Table& table, const Path& path, bool overwrite);
void write(const CubeSource& cube, const Path& path, bool overwrite);

}  // namespace albedo::formats
