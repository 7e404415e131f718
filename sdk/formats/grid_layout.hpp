// Finds where in a grid the table lies, and which way it runs.
#pragma once

#include <string>
#include <vector>

#include "albedo/axis.hpp"
#include "formats/grid.hpp"

namespace albedo::formats {

/// A row of headings, and then a row for each sample with a cell under each heading.
struct Layout {
    Grid grid;
    std::vector<std::size_t> file_rows{};  ///< If the file's rows became the columns: the number of each.
    std::string axis_title{};              ///< What the file calls the axis, if it does.
    Quantity quantity = Quantity::unstated;
    std::vector<std::string> notes{};
};

Layout find_layout(Grid grid);

}  // namespace albedo::formats
