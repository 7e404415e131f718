// Excel workbooks. Each visible sheet that holds a table is a block.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "formats/table_file.hpp"

namespace albedo::formats {

TableFile parse_xlsx(std::string_view bytes);

/// `part` gives the XML of the archive's entry of that name, or nothing.
TableFile parse_workbook(const std::function<std::optional<std::string>(const std::string&)>& part);

}  // namespace albedo::formats
