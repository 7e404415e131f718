// Bruker OPUS files: a directory of blocks, which hold data or parameters.
#pragma once

#include <string_view>

#include "formats/table_file.hpp"

namespace albedo::formats {

/// Blocks have OPUS's names, such as AB, ScSm and IgRf; an earlier one of the same name gets _2. The file's
/// parameters are the sample's, and a block has its own and, if it is a reference, the reference's.
TableFile parse_opus(std::string_view bytes);

}  // namespace albedo::formats
