#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace albedo {

enum class AxisUnit { index, nanometre, wavenumber };

/// What the values of a spectrum are. Reflectance is a fraction, and absorbance is log10(1 / reflectance).
enum class Quantity { unstated, counts, reflectance, percent, absorbance };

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

/// Converts among reflectance, percent and absorbance. A reflectance of 0 or less has the absorbance NaN.
std::vector<double> convert_values(std::vector<double> values, Quantity from, Quantity to);

}  // namespace albedo
