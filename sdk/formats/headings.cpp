#include "formats/headings.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "core/text.hpp"

namespace albedo::formats {

std::optional<Heading> parse_heading(std::string_view text) {
    std::string rest = lower(text);
    const auto take = [&](std::string_view word) {
        const std::size_t at = rest.find(word);
        if (at != std::string::npos) rest.replace(at, word.size(), " ");
        return at != std::string::npos;
    };
    Heading heading;
    if (take("reflectance")) heading.quantity = Quantity::reflectance;
    if (take("percent") || take("%")) heading.quantity = Quantity::percent;
    if (take("absorbance")) heading.quantity = Quantity::absorbance;
    if (take("counts")) heading.quantity = Quantity::counts;
    if (std::ranges::any_of(std::array{"cm-1", "cm^-1", "cm⁻¹", "1/cm"}, take))
        heading.unit = AxisUnit::wavenumber;
    if (take("wavenumber")) heading.unit = AxisUnit::wavenumber;
    if (take("nm")) heading.unit = AxisUnit::nanometre;
    take("wavelength") || take("wl");
    if (rest.starts_with('x')) rest.front() = ' ';

    std::ranges::replace_if(
        rest, [](char c) { return c == '_' || c == '(' || c == ')' || c == '[' || c == ']'; }, ' ');
    std::ranges::replace(rest, ',', '.');
    const std::string_view digits = trim(rest);
    const auto position = parse_number(digits);
    if (!position || digits.front() < '0' || digits.front() > '9') return std::nullopt;
    heading.position = *position;
    return heading;
}

AxisUnit guess_unit(std::span<const double> positions) {
    if (positions.empty()) return AxisUnit::index;
    const auto [lowest, highest] = std::ranges::minmax(positions);
    return lowest < 200 ? AxisUnit::index : highest <= 3000 ? AxisUnit::nanometre : AxisUnit::wavenumber;
}

}  // namespace albedo::formats
