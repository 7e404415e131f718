// JCAMP-DX: labelled records of text, in blocks that may be nested.
#pragma once

#include <string>
#include <string_view>

#include "formats/table_file.hpp"

namespace albedo::formats {

/// Records of Albedo's own, for what the format has no place for.
inline constexpr std::string_view jcamp_quantity = "$ALBEDOQUANTITY";
inline constexpr std::string_view jcamp_column = "$ALBEDOCOLUMN";

/// Each table of data is a block, counted from 0.
TableFile parse_jcamp(std::string_view text);

/// A compound file, if the table has several rows.
std::string jcamp_text(const Table& table);

}  // namespace albedo::formats
