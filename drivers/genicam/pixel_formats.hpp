#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace albedo::genicam {

struct PixelFormat {
    const char* name;
    std::uint32_t code;
    int depth;

    /// The "Packed" formats keep each pixel's high bits in a byte of their own. All others are one stream of
    /// bits.
    bool splits_pixels() const { return code == 0x010C0004 || code == 0x010C0006; }
    std::size_t wire_bits() const { return (code >> 16) & 0xFF; }
    std::size_t bytes(std::size_t pixels) const { return (pixels * wire_bits() + 7) / 8; }

    /// `from` holds `bytes(to.size())`.
    void unpack(const std::uint8_t* from, std::span<std::uint16_t> to) const {
        const std::size_t bits = wire_bits();
        const unsigned mask = (1U << depth) - 1;
        const bool split = splits_pixels();
        for (std::size_t i = 0; i < to.size(); ++i) {
            const std::uint8_t* at = from + (split ? i / 2 * 3 : i * bits / 8);
            const unsigned value = split ? at[i % 2 * 2] << (depth - 8) | (at[1] >> (i % 2 * 4) & mask >> 8)
                                   : bits == 8 ? at[0]
                                               : (at[0] | at[1] << 8) >> (i * bits % 8);
            to[i] = static_cast<std::uint16_t>(value & mask);
        }
    }
};

/// The most preferred first. A camera's Mono16 seldom has more real bits than its others, and hides how many.
inline constexpr std::array pixel_formats{
    PixelFormat{"Mono14", 0x01100025, 14},  PixelFormat{"Mono12", 0x01100005, 12},
    PixelFormat{"Mono12p", 0x010C0047, 12}, PixelFormat{"Mono12Packed", 0x010C0006, 12},
    PixelFormat{"Mono16", 0x01100007, 16},  PixelFormat{"Mono10", 0x01100003, 10},
    PixelFormat{"Mono10p", 0x010A0046, 10}, PixelFormat{"Mono10Packed", 0x010C0004, 10},
    PixelFormat{"Mono8", 0x01080001, 8},
};

}  // namespace albedo::genicam
