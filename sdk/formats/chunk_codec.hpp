// HDF5's standard shuffle and deflate filters, done with ISA-L so that they run fast and outside HDF5's lock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace albedo::formats {

/// `values` are padded with zeros to `chunk_size` bytes.
std::vector<std::uint8_t> pack_chunk(std::span<const std::byte> values, std::size_t value_size,
                                     std::size_t chunk_size);

/// Fills `values` from the start of the chunk. False if it is damaged.
bool unpack_chunk(std::span<std::uint8_t> packed, std::size_t value_size, std::size_t chunk_size,
                  std::span<std::byte> values);

}  // namespace albedo::formats
