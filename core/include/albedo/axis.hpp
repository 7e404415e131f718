#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace albedo {

enum class AxisUnit { index, nanometre, wavenumber };

/// What the values of a spectrum are.
enum class Quantity {
    unstated,
    counts,       ///< A detector's signal, such as a single-beam spectrum or an interferogram.
    reflectance,  ///< A fraction.
    percent,      ///< Of reflectance.
    absorbance,   ///< log10 of 1 over reflectance or transmittance.
    transmittance,
    percent_transmittance,
    kubelka_munk,
    other,  ///< Known to be none of these, such as a phase or a derivative.
};

/// Where the points of a spectrum lie. Wavenumbers are per centimetre.
struct Axis {
    AxisUnit unit = AxisUnit::index;
    std::vector<double> values{};

    std::size_t size() const { return values.size(); }

    /// The same points, in the same order, in another unit. An index converts to nothing else.
    Axis in(AxisUnit other) const;

    /// For example "19 points from 365 to 970 nm".
    std::string describe() const;

    bool operator==(const Axis& other) const { return unit == other.unit && values == other.values; }
};

struct Spectrum {
    Axis axis = Axis();
    Quantity quantity = Quantity::unstated;
    std::vector<double> values{};
};

/// "index", "nm" or "1/cm".
std::string unit_name(AxisUnit unit);
AxisUnit unit_named(const std::string& name);

/// The enumerator's own name.
std::string quantity_name(Quantity quantity);
Quantity quantity_named(const std::string& name);

/// Converts between a fraction and its percent, and between either and absorbance. A fraction of 0 or less
/// has the absorbance NaN.
std::vector<double> convert_values(std::vector<double> values, Quantity from, Quantity to);

}  // namespace albedo
