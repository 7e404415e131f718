#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "formats/bytes.hpp"

namespace albedo::formats {

/// Reads digits with at most a minus and a decimal `mark`, several times faster than `std::from_chars` and to
/// the same bit. False for anything else, and for over 15 digits, which a double may not hold exactly.
[[gnu::always_inline]] inline bool read_plain_number(std::string_view text, char mark, double& value) {
    static constexpr std::array<double, 16> tens{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const bool negative = text.starts_with('-');
    const char* at = text.data() + (negative ? 1 : 0);
    const char* const end = text.data() + text.size();
    if (at == end || end - at > 16) return false;

    std::uint64_t digits = 0;
    const auto take_digits = [&](const char* until) {
        for (; at < until && *at >= '0' && *at <= '9'; ++at) digits = 10 * digits + (*at - '0');
    };
    const char* const first = at;
    take_digits(end);
    if (at == first || (at == end ? at - first > 15 : *at != mark)) return false;
    if (at != end) ++at;

    const auto decimals = static_cast<std::size_t>(end - at);
    if (decimals > 0 && text.size() >= 8) {
        // The last eight bytes at once, with zeros in place of those that were already taken.
        constexpr std::uint64_t ones = 0x0101010101010101;
        take_digits(end - 8);
        const auto left = static_cast<std::size_t>(end - at);
        if (left > 8) return false;
        std::uint64_t last = (load<std::uint64_t>(end - 8, std::endian::little) ^ ('0' * ones)) &
                             (~std::uint64_t{0} << (64 - (8 * left)));
        if ((((last + (0x76 * ones)) | last) & (0x80 * ones)) != 0) return false;
        last = ((last * 10) + (last >> 8U)) & 0x00FF00FF00FF00FF;
        last = ((last * 100) + (last >> 16U)) & 0x0000FFFF0000FFFF;
        last = ((last * 10000) + (last >> 32U)) & 0xFFFFFFFF;
        digits = (digits * static_cast<std::uint32_t>(tens[left])) + last;
    } else if (take_digits(end); at != end) {
        return false;
    }
    // Both are exact, so the quotient is rounded as it should be.
    const double size = static_cast<double>(static_cast<std::int64_t>(digits)) / tens[decimals];
    value = negative ? -size : size;
    return true;
}

}  // namespace albedo::formats
