// Gives the cells of a CSV file or a sheet their meaning.
#pragma once

#include "albedo/table.hpp"
#include "formats/grid.hpp"

namespace albedo::formats {

/// Columns that say one thing about the whole table.
inline constexpr const char* unit_column = "axis_unit";
inline constexpr const char* quantity_column = "quantity";

/// Columns headed by a wavelength or a wavenumber become the spectrum, in rising order.
Table table_of(Grid grid);

}  // namespace albedo::formats
