// What the words of a heading or a label say about a spectrum.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "albedo/axis.hpp"

namespace albedo::formats {

struct Heading {
    double position = 0;
    std::optional<AxisUnit> unit;
    Quantity quantity = Quantity::unstated;
};

/// Understands "970", "X4003.497", "970 nm", "1.2 um", "4000,5 cm-1" and "reflectance_365nm_percent". Nothing
/// for a name.
std::optional<Heading> parse_heading(std::string_view text);

/// For positions without a unit: nm within 200 to 3000, wavenumbers if they reach higher, and else an index.
AxisUnit guess_unit(std::span<const double> positions);

/// Whether `words` are a name for an axis, such as "Wavelength (nm)" or "1/CM".
bool names_axis(std::string_view words);

/// The axis in the unit that `words` name, with micrometres turned into nm. Any other unit makes an index.
Axis axis_in(std::string_view words, std::vector<double> positions);

/// What a label such as "Absorbance", "R (%)" or "%T" says. Unstated for any other.
Quantity quantity_in(std::string_view words);

}  // namespace albedo::formats
