#pragma once

#include <string>
#include <string_view>

#include "albedo/table.hpp"

namespace albedo::formats {

/// Columns headed by a wavelength or a wavenumber become the spectrum, in rising order.
Table parse_csv(std::string_view text);

std::string csv_text(const Table& table);

}  // namespace albedo::formats
