// What a column's heading says about the point of a spectrum that it holds.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "albedo/axis.hpp"

namespace albedo::formats {

struct Heading {
    double position = 0;
    std::optional<AxisUnit> unit;
    Quantity quantity = Quantity::unstated;
};

/// Understands "970", "X4003.497", "970 nm", "4000,5 cm-1" and "reflectance_365nm_percent". Nothing for a
/// name.
std::optional<Heading> parse_heading(std::string_view text);

/// For positions without a unit: nm within 200 to 3000, wavenumbers if they reach higher, and else an index.
AxisUnit guess_unit(std::span<const double> positions);

}  // namespace albedo::formats
