// The lines of numbers in JCAMP-DX, plain (AFFN, PAC) or compressed (SQZ, DIF, DUP). A ? is NaN.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace albedo::formats {

struct JcampLine {
    std::size_t number = 0;
    std::string_view text;
};

/// A line's x as it is written, and the index of the ordinate that it belongs to.
struct JcampMark {
    std::size_t line = 0;
    double x = 0;
    std::size_t index = 0;
};

struct JcampOrdinates {
    std::vector<double> values{};
    std::vector<JcampMark> marks{};
};

/// The form (X++(Y..Y)). Throws unless there are just `count` and the lines' checks hold.
JcampOrdinates read_ordinates(std::span<const JcampLine> lines, std::size_t count, bool decimal_commas);

/// Every number of a form such as (XY..XY).
std::vector<double> read_groups(std::span<const JcampLine> lines);

}  // namespace albedo::formats
