// Picks a file's format by its extension.
#pragma once

#include <variant>

#include "albedo/cube.hpp"
#include "albedo/table.hpp"
#include "core/files.hpp"

namespace albedo::formats {

using Content = std::variant<Table, Cube>;

/// Errors name the file.
Content read(const Path& path);

void write(const Table& table, const Path& path, bool overwrite);
void write(const Cube& cube, const Path& path, bool overwrite);

}  // namespace albedo::formats
