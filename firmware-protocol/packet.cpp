#include "wire/packet.hpp"

#include "wire/codec.hpp"

namespace albedo::wire {
namespace {

constexpr std::uint16_t sync_word = 0xBEA1;
constexpr std::size_t checked_header_size = 8;

/// A table per half byte takes 64 bytes of flash.
constexpr auto crc_table = [] {
    std::array<std::uint32_t, 16> table{};
    for (std::uint32_t i = 0; i < table.size(); ++i) {
        table[i] = i;
        for (int bit = 0; bit < 4; ++bit) table[i] = (table[i] >> 1) ^ ((table[i] & 1) * 0xEDB88320U);
    }
    return table;
}();

}  // namespace

std::uint32_t crc32(Bytes bytes) {
    std::uint32_t crc = ~0U;
    for (const std::uint8_t byte : bytes) {
        crc ^= byte;
        crc = (crc >> 4) ^ crc_table[crc & 15];
        crc = (crc >> 4) ^ crc_table[crc & 15];
    }
    return ~crc;
}

Search find_packet(Bytes bytes, std::size_t longest, Checksum checksum) {
    for (std::size_t start = 0;; ++start) {
        const Bytes candidate = bytes.subspan(start);
        Packet packet;
        std::uint16_t sync = 0;
        std::uint16_t length = 0;
        std::uint32_t crc = 0;
        if (!Reader(candidate)(sync, packet.version, packet.type, packet.request_id, length, crc))
            return {std::nullopt, start};
        if (sync != sync_word || length > longest || crc != checksum(candidate.first(checked_header_size)))
            continue;
        if (candidate.size() < framing_size + length) return {std::nullopt, start};
        packet.payload = candidate.subspan(header_size, length);
        Reader(candidate.subspan(header_size + length))(crc);
        if (crc == checksum(packet.payload)) return {packet, start + framing_size + length};
    }
}

Bytes seal(Buffer buffer, std::uint8_t type, std::uint16_t request_id, std::size_t length,
           Checksum checksum) {
    Writer header(buffer);
    header(sync_word, protocol_version, type, request_id, static_cast<std::uint16_t>(length));
    header(checksum(buffer.first(checked_header_size)));
    Writer(buffer.subspan(header_size + length))(checksum(buffer.subspan(header_size, length)));
    return buffer.first(framing_size + length);
}

}  // namespace albedo::wire
