#include "formats/headings.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <string>

#include "core/text.hpp"

namespace albedo::formats {
namespace {

enum class Unit { none, nanometre, micrometre, wavenumber };

double to_nanometres(double micrometres) {
    return std::round(micrometres * 1e9) / 1e6;
}

/// A text from which the known words are taken, one after another.
class Words {
public:
    explicit Words(std::string_view text) : rest_(lower(text)) {}

    bool take(std::initializer_list<std::string_view> spellings) {
        return std::ranges::any_of(spellings, [&](std::string_view word) {
            const std::size_t at = rest_.find(word);
            if (at != std::string::npos) rest_.replace(at, word.size(), " ");
            return at != std::string::npos;
        });
    }

    Unit take_unit() {
        const bool named = take({"wavenumbers", "wavenumber", "wave number"});
        if (take({"cm-1", "cm^-1", "cm⁻¹", "1/cm", "cm.1"}) || named) return Unit::wavenumber;
        if (take({"nanometers", "nanometres", "nanometer", "nanometre", "nm"})) return Unit::nanometre;
        return take({"micrometers", "micrometres", "micrometer", "micrometre", "microns", "micron", "µm",
                     "μm", "um"})
                   ? Unit::micrometre
                   : Unit::none;
    }

    bool take_wavelength() { return take({"wavelengths", "wavelength", "lambda", "λ", "wl"}); }

    Quantity take_quantity() {
        const bool percent = take({"percent", "%"});
        if (take({"absorbance", "log(1/r)", "log 1/r", "abs"})) return Quantity::absorbance;
        if (take({"kubelka-munk", "kubelka_munk"})) return Quantity::kubelka_munk;
        if (take({"counts"})) return Quantity::counts;
        if (take({"transmittance", "transmission"}) || (percent && rest() == "t" && take({"t"})))
            return percent ? Quantity::percent_transmittance : Quantity::transmittance;
        if (take({"reflectance"}) || (percent && rest() == "r" && take({"r"})))
            return percent ? Quantity::percent : Quantity::reflectance;
        return percent ? Quantity::percent : Quantity::unstated;
    }

    /// Without the brackets and the underscores around the words that were taken.
    std::string rest() const {
        std::string text = rest_;
        std::ranges::replace_if(text, [](char c) { return std::string_view("_()[]#").contains(c); }, ' ');
        return std::string(trim(text));
    }

private:
    std::string rest_;
};

}  // namespace

std::optional<Heading> parse_heading(std::string_view text) {
    if (const auto plain = parse_number(with_point(text)))
        return std::isfinite(*plain) ? std::optional(Heading{*plain}) : std::nullopt;
    Words words(text);
    Heading heading{.quantity = words.take_quantity()};
    const Unit unit = words.take_unit();
    words.take_wavelength();
    std::string digits = with_point(words.rest());
    // Programs that need a name put a letter before the number, and a point before the unit.
    if (digits.starts_with('x')) digits = trim(digits.substr(1));
    if (digits.empty() || digits.front() < '0' || digits.front() > '9') return std::nullopt;
    if (unit != Unit::none && digits.ends_with('.')) digits.pop_back();
    const auto position = parse_number(digits);
    if (!position || !std::isfinite(*position)) return std::nullopt;
    heading.position = unit == Unit::micrometre ? to_nanometres(*position) : *position;
    if (unit != Unit::none)
        heading.unit = unit == Unit::wavenumber ? AxisUnit::wavenumber : AxisUnit::nanometre;
    return heading;
}

AxisUnit guess_unit(std::span<const double> positions) {
    if (positions.empty()) return AxisUnit::index;
    const auto [lowest, highest] = std::ranges::minmax(positions);
    return lowest < 200 ? AxisUnit::index : highest <= 3000 ? AxisUnit::nanometre : AxisUnit::wavenumber;
}

bool names_axis(std::string_view words) {
    Words known(words);
    const bool unit = known.take_unit() != Unit::none;
    const bool named = known.take_wavelength() || unit;
    known.take({"in", "/", ","});
    return named && known.rest().empty();
}

Axis axis_in(std::string_view words, std::vector<double> positions) {
    if (!names_axis(words)) return {AxisUnit::index, std::move(positions)};
    const Unit unit = Words(words).take_unit();
    if (unit == Unit::micrometre) std::ranges::transform(positions, positions.begin(), to_nanometres);
    // A wavelength of no stated unit is in nm, unless it is too small for that.
    const bool unknown =
        unit == Unit::none && std::ranges::any_of(positions, [](double nm) { return nm < 100; });
    return {unknown                    ? AxisUnit::index
            : unit == Unit::wavenumber ? AxisUnit::wavenumber
                                       : AxisUnit::nanometre,
            std::move(positions)};
}

Quantity quantity_in(std::string_view words) {
    Words known(words);
    const Quantity quantity = known.take_quantity();
    known.take({"units", "a.u.", "au"});
    return known.rest().empty() ? quantity : Quantity::unstated;
}

}  // namespace albedo::formats
