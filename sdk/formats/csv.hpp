// Tables as text, with commas, semicolons or tabs.
#pragma once

#include <string>
#include <string_view>

#include "albedo/table.hpp"

namespace albedo::formats {

Table parse_csv(std::string_view text);

/// Without the headings, it continues the text of a table that has the same columns.
std::string csv_text(const Table& table, bool with_headings = true);

}  // namespace albedo::formats
