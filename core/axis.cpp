#include "albedo/axis.hpp"

#include <cmath>

#include "core/fail.hpp"
#include "core/names.hpp"
#include "core/statistics.hpp"

namespace albedo {
namespace {

constexpr Names<AxisUnit, 3> units{"axis unit", {"index", "nm", "1/cm"}};
constexpr Names<Quantity, 9> quantities{"quantity",
                                        {"unstated", "counts", "reflectance", "percent", "absorbance",
                                         "transmittance", "percent_transmittance", "kubelka_munk", "other"}};

bool is_reflected(Quantity quantity) {
    return quantity == Quantity::reflectance || quantity == Quantity::percent;
}

bool is_transmitted(Quantity quantity) {
    return quantity == Quantity::transmittance || quantity == Quantity::percent_transmittance;
}

bool is_percent(Quantity quantity) {
    return quantity == Quantity::percent || quantity == Quantity::percent_transmittance;
}

}  // namespace

Axis Axis::in(AxisUnit other) const {
    if (other == unit) return *this;
    if (unit == AxisUnit::index || other == AxisUnit::index)
        fail(ErrorCode::mismatch,
             "an axis in '{}' cannot be converted to '{}'; give the data its wavelengths", units.of(unit),
             units.of(other));
    constexpr double nm_per_cm = 1e7;
    Axis converted{other, values};
    for (double& value : converted.values) value = nm_per_cm / value;
    return converted;
}

std::string Axis::describe() const {
    if (values.empty()) return "no spectrum";
    return fmt::format("{} points from {:g} to {:g}{}", size(), values.front(), values.back(),
                       unit == AxisUnit::index ? "" : " " + units.of(unit));
}

std::string unit_name(AxisUnit unit) {
    return units.of(unit);
}

AxisUnit unit_named(const std::string& name) {
    return units.parse(name);
}

std::string quantity_name(Quantity quantity) {
    return quantities.of(quantity);
}

Quantity quantity_named(const std::string& name) {
    return quantities.parse(name);
}

std::vector<double> convert_values(std::vector<double> values, Quantity from, Quantity to) {
    if (from == to) return values;
    const auto both = [&](auto is_of_kind) {
        return (is_of_kind(from) || from == Quantity::absorbance) &&
               (is_of_kind(to) || to == Quantity::absorbance);
    };
    if (!both(is_reflected) && !both(is_transmitted))
        fail(ErrorCode::mismatch,
             "{} values cannot be converted to {}; only reflectance, percent and absorbance convert, as do "
             "transmittance, percent_transmittance and absorbance",
             quantities.of(from), quantities.of(to));
    for (double& value : values) {
        if (is_percent(from)) value /= 100;
        if (from == Quantity::absorbance) value = std::pow(10.0, -value);
        if (is_percent(to)) value *= 100;
        if (to == Quantity::absorbance) value = value > 0 ? -std::log10(value) : not_a_number;
    }
    return values;
}

}  // namespace albedo
