#include "formats/envi_header.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include <fmt/format.h>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/headings.hpp"

namespace albedo::formats {

EnviHeader::EnviHeader(std::string_view text) {
    std::string unix_text(text);
    std::ranges::replace(unix_text, '\r', '\n');
    const std::vector<std::string> lines = split(trim(unix_text), '\n');
    if (lower(lines.front()).find("envi") == std::string::npos)
        fail(ErrorCode::format, "the header does not begin with ENVI; export the cube in ENVI format");
    for (auto line = lines.begin(); line != lines.end(); ++line) {
        const std::size_t equals = line->find('=');
        if (line->starts_with(';') || equals == std::string::npos) continue;
        const std::string name = lower(trim(line->substr(0, equals)));
        std::string value(trim(line->substr(equals + 1)));
        if (value.starts_with('{')) {
            while (value.find('}') == std::string::npos) {
                if (++line == lines.end())
                    fail(ErrorCode::format, "the header's list '{}' is not closed with }}", name);
                if (!line->starts_with(';')) value += ' ' + *line;
            }
            value = trim(value.substr(1, value.find('}') - 1));
        }
        fields_[name] = lower(value);
    }
}

std::string EnviHeader::word(const std::string& name) const {
    return fields_.contains(name) ? fields_.at(name) : "";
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
    Axis axis{AxisUnit::index, per_band("wavelength")};
    if (axis.values.empty()) {
        axis.values.resize(count("bands", 1));
        std::iota(axis.values.begin(), axis.values.end(), 1);
        return axis;
    }
    const std::string unit = word("wavelength units");
    if (unit.starts_with("micro") || unit == "um") {
        for (double& value : axis.values) value = std::round(value * 1e9) / 1e6;
        axis.unit = AxisUnit::nanometre;
    } else if (unit.starts_with("nano") || unit == "nm") {
        axis.unit = AxisUnit::nanometre;
    } else if (unit == "wavenumber") {
        axis.unit = AxisUnit::wavenumber;
    } else if (unit.empty() || unit == "unknown") {
        axis.unit = guess_unit(axis.values);
    }
    return axis;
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
