#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "albedo/cube.hpp"
#include "formats/about.hpp"

namespace albedo::formats {

/// The fields of an ENVI header. Names are in lower case, and a list has lost its braces.
class EnviHeader {
public:
    explicit EnviHeader(std::string_view text);

    /// In lower case, and empty if the field is missing.
    std::string word(const std::string& name) const;
    std::vector<double> numbers(const std::string& name) const;
    double number(const std::string& name, double fallback) const;

    /// A whole number that is required, and at least `least`. Otherwise `fallback`, if that is not negative.
    std::size_t count(const std::string& name, std::size_t least, double fallback = -1) const;

    /// A list with a value for each band, or nothing.
    std::vector<double> per_band(const std::string& name) const;

    CubeInfo cube_info() const;
    const Parameters& fields() const { return fields_; }

private:
    Axis axis() const;

    Parameters fields_;
};

/// For little-endian floats, band after band.
std::string envi_header_text(const CubeInfo& info);

}  // namespace albedo::formats
