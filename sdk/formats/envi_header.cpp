#include "formats/envi_header.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/cube_source.hpp"
#include "formats/headings.hpp"
#include "formats/limits.hpp"

namespace albedo::formats {

EnviHeader::EnviHeader(std::string_view text) {
    std::string unix_text = with_replacements(without_byte_order_mark(text));
    std::ranges::replace(unix_text, '\r', '\n');
    const std::vector<std::string> lines = split(trim(unix_text), '\n');
    if (!lower(lines.front()).contains("envi"))
        fail(ErrorCode::format, "the header is {}, not in ENVI's; export the cube as ENVI",
             lower(text).contains("ncols") ? "in ESRI's format" : "in another format");
    for (auto line = lines.begin(); line != lines.end(); ++line) {
        const std::size_t equals = line->find('=');
        if (line->starts_with(';') || equals == std::string::npos) continue;
        const std::string name = lower(trim(line->substr(0, equals)));
        std::string value(trim(line->substr(equals + 1)));
        if (value.starts_with('{')) {
            for (bool closed = value.contains("}"); !closed;
                 closed = !line->starts_with(';') && line->contains("}")) {
                if (++line == lines.end())
                    fail(ErrorCode::format, "the header's list '{}' is not closed with }}", name);
                if (!line->starts_with(';')) value += ' ' + *line;
            }
            value = trim(value.substr(1, value.find('}') - 1));
        }
        fields_[name] = value;
    }
    if (word("file type").contains("spectral library"))
        fail(ErrorCode::format,
             "it is an ENVI spectral library, a format that is not read; export it as CSV");
    for (const char* name : {"major frame offsets", "minor frame offsets"})
        if (std::ranges::any_of(numbers(name), [](double offset) { return offset != 0; }))
            fail(ErrorCode::format,
                 "the header has '{}', which are not read; save the cube again without them", name);
}

std::string EnviHeader::word(const std::string& name) const {
    return lower(value_of(fields_, name));
}

std::vector<double> EnviHeader::numbers(const std::string& name) const {
    std::vector<double> values;
    for (const std::string& piece : split(word(name), ',')) {
        if (piece.empty() || piece.starts_with("units")) continue;
        const auto value = parse_number(piece);
        if (!value) fail(ErrorCode::format, "in the header's field '{}', '{}' is not a number", name, piece);
        values.push_back(*value);
    }
    return values;
}

double EnviHeader::number(const std::string& name, double fallback) const {
    const std::vector<double> values = numbers(name);
    return values.empty() ? fallback : values.front();
}

std::size_t EnviHeader::count(const std::string& name, std::size_t least, double fallback) const {
    const double value = number(name, fallback);
    if (!(value >= static_cast<double>(least) && value <= std::numeric_limits<int>::max()) ||
        value != std::floor(value))
        fail(ErrorCode::format, "the header needs '{}', as a whole number of {} or more", name, least);
    return static_cast<std::size_t>(value);
}

std::vector<double> EnviHeader::per_band(const std::string& name) const {
    std::vector<double> values = numbers(name);
    if (!values.empty() && values.size() != count("bands", 1))
        fail(ErrorCode::format, "the header's list '{}' has {} values for {} bands", name, values.size(),
             count("bands", 1));
    return values;
}

Axis EnviHeader::axis() const {
    if (count("bands", 1) > limits::bands)
        fail(ErrorCode::format, "it claims {} bands, and up to {} are read", count("bands", 1),
             limits::bands);
    std::vector<double> positions = per_band("wavelength");
    if (!std::ranges::all_of(positions, [](double value) { return std::isfinite(value); }))
        fail(ErrorCode::format, "the header's list 'wavelength' has an invalid value");
    if (positions.empty()) return numbered_bands(count("bands", 1));
    const std::string unit = word("wavelength units");
    if (unit.empty() || unit == "unknown") return {guess_unit(positions), positions};
    return axis_in(unit, std::move(positions));
}

CubeInfo EnviHeader::cube_info() const {
    CubeInfo info{static_cast<int>(count("samples", 1)), static_cast<int>(count("lines", 1)), axis()};
    if (!word("reflectance scale factor").empty()) info.quantity = Quantity::reflectance;
    if (!word("albedo quantity").empty()) info.quantity = quantity_named(word("albedo quantity"));
    info.mm_per_pixel = number("albedo mm per pixel", 0);
    info.saturation = number("albedo saturation", info.saturation);
    return info;
}

std::string envi_header_text(const CubeInfo& info) {
    const AxisUnit unit = info.axis.unit;
    return fmt::format(
        "ENVI\nsamples = {}\nlines = {}\nbands = {}\nheader offset = 0\nfile type = ENVI Standard\ndata type "
        "= 4\n"
        "interleave = bsq\nbyte order = 0\nalbedo quantity = {}\nalbedo mm per pixel = {}\nalbedo saturation "
        "= {}\n"
        "wavelength units = {}\nwavelength = {{\n{}}}\n",
        info.width, info.height, info.axis.size(), quantity_name(info.quantity), info.mm_per_pixel,
        info.saturation,
        unit == AxisUnit::nanometre    ? "Nanometers"
        : unit == AxisUnit::wavenumber ? "Wavenumber"
                                       : "Index",
        fmt::join(info.axis.values, ",\n"));
}

}  // namespace albedo::formats
