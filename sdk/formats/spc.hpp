// Galactic (GRAMS) SPC files, with the old header or the new one in either byte order.
#pragma once

#include <string_view>

#include "formats/table_file.hpp"

namespace albedo::formats {

/// Each subfile is a block, counted from 0.
TableFile parse_spc(std::string_view bytes);

}  // namespace albedo::formats
