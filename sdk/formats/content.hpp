#pragma once

#include <variant>

#include "formats/cube_source.hpp"
#include "formats/table_file.hpp"

namespace albedo::formats {

using Content = std::variant<TableFile, CubeSource>;

}  // namespace albedo::formats
