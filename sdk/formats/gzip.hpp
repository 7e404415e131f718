#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace albedo::formats {

/// Unpacks a gzip stream of `size` bytes, which `read` fetches from an offset, and hands it on in stretches.
/// Throws if it is damaged, or gives more than `most` bytes.
void gunzip(std::size_t size, const std::function<void(std::size_t, std::span<char>)>& read, std::size_t most,
            const std::function<void(std::string_view)>& take);

/// A whole zlib stream, or blocks that can be joined into one, which then lacks its header and checksum.
enum class Deflation { whole, inner_part, last_part };

/// Made for speed, and for under 4 GB.
std::vector<std::uint8_t> deflated(std::span<const std::uint8_t> bytes, Deflation part = Deflation::whole);

}  // namespace albedo::formats
