// A folder of spectra or tables is one table, and a folder of one image per band is a cube.
#pragma once

#include "core/files.hpp"
#include "formats/content.hpp"
#include "formats/joining.hpp"

namespace albedo::formats {

/// Puts band2 before band10.
std::string sort_key(const Path& path);

Content read_folder(const Path& folder, bool resample);

/// As `join_tables`, for tables that are named by their paths. A column `file` says where a row came from.
Table join_files(std::vector<NamedTable> files, bool resample);

/// The table that a file's content stands for, or its named block.
Table table_in(Content content, const Path& path, const std::string& block = "");

}  // namespace albedo::formats
