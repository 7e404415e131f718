// Thermo OMNIC files of one spectrum (SPA) or a group (SPG): a list of keyed entries.
#pragma once

#include <string_view>

#include "formats/table_file.hpp"

namespace albedo::formats {

/// The blocks are main, sample_interferogram and background_interferogram. Those of a group count from 0.
TableFile parse_omnic(std::string_view bytes);

}  // namespace albedo::formats
