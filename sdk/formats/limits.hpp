// What a file may ask of a reader. docs/files.md states the same figures.
#pragma once

#include <cstddef>

#include "core/fail.hpp"

namespace albedo::formats {
namespace limits {

/// For the formats that are read whole: tables, spectra, HIPS, PNG and JPEG.
inline constexpr std::size_t file_bytes = (std::size_t{1} << 32) - 1;
inline constexpr std::size_t header_bytes = std::size_t{1} << 24;
inline constexpr std::size_t image_values = std::size_t{1} << 29;
inline constexpr std::size_t bands = std::size_t{1} << 16;
inline constexpr std::size_t blocks = std::size_t{1} << 20;

/// Of folders in a folder, and of blocks in a JCAMP-DX file.
inline constexpr int nesting = 8;

/// A little more than deflate can shrink anything.
inline constexpr double deflation = 1100;

}  // namespace limits

/// Refuses content that `held` bytes cannot expand to, so that a false size never decides an allocation.
inline void check_claim(double claimed, std::size_t held, double expansion = 1) {
    if (!(claimed <= expansion * static_cast<double>(held)))
        fail(ErrorCode::format,
             "it claims {:.0f} bytes of content and holds {}; it is damaged or cut short, so copy it again",
             claimed, held);
}

}  // namespace albedo::formats
