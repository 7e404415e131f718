#pragma once

#include <string>
#include <vector>

#include "albedo/table.hpp"

namespace albedo::formats {

struct NamedTable {
    std::string name;
    Table table;
};

/// The rows of all, on the first's axis and as its quantity; what does not convert is refused. Other points
/// are refused with `advice`, unless `resample` allows interpolating over the range that all cover.
Table join_tables(std::vector<NamedTable> parts, bool resample, const std::string& advice);

}  // namespace albedo::formats
