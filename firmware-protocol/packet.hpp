// Framing for the open firmware protocol; see docs/protocol.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace albedo::wire {

using Bytes = std::span<const std::uint8_t>;
using Buffer = std::span<std::uint8_t>;

inline constexpr std::uint8_t protocol_version = 1;
inline constexpr std::size_t header_size = 12;
inline constexpr std::size_t framing_size = header_size + 4;
inline constexpr std::size_t max_payload = 0xFFFF;

/// CRC-32 as in zlib and Ethernet. A board or host that has a faster routine passes its own.
using Checksum = std::uint32_t (*)(Bytes);
std::uint32_t crc32(Bytes bytes);

struct Packet {
    std::uint8_t version = protocol_version;
    std::uint8_t type = 0;
    std::uint16_t request_id = 0;
    Bytes payload;
};

struct Search {
    std::optional<Packet> packet;  ///< Points into the searched bytes.
    std::size_t consumed = 0;      ///< Bytes to drop: the packet, and any damage before it.
};

/// Finds the first intact packet with a payload of at most `longest` bytes.
Search find_packet(Bytes bytes, std::size_t longest, Checksum checksum = crc32);

/// The part of `buffer` in which to compose a payload.
inline Buffer payload_space(Buffer buffer) {
    const std::size_t room = buffer.size() - framing_size;
    return buffer.subspan(header_size, room < max_payload ? room : max_payload);
}

/// Frames the `length` bytes composed in `payload_space(buffer)`, and returns the packet.
Bytes seal(Buffer buffer, std::uint8_t type, std::uint16_t request_id, std::size_t length,
           Checksum checksum = crc32);

}  // namespace albedo::wire
