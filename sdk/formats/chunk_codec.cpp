#include "formats/chunk_codec.hpp"

#include <memory>
#include <type_traits>

#include <isa-l/igzip_lib.h>

#include "formats/gzip.hpp"

namespace albedo::formats {
namespace {

/// With the size known when compiling, the loops over the bytes of a value vectorise.
template <class Job>
void with_constant(std::size_t value_size, Job job) {
    switch (value_size) {
        case 2: return job(std::integral_constant<std::size_t, 2>());
        case 4: return job(std::integral_constant<std::size_t, 4>());
        case 8: return job(std::integral_constant<std::size_t, 8>());
        default: return job(value_size);
    }
}

template <class Size>
void shuffle(const std::byte* __restrict from, std::size_t count, Size size, std::size_t plane,
             std::uint8_t* __restrict to) {
    for (std::size_t byte = 0; byte < size; ++byte)
        for (std::size_t i = 0; i < count; ++i)
            to[byte * plane + i] = static_cast<std::uint8_t>(from[i * size + byte]);
}

template <class Size>
void unshuffle(const std::uint8_t* __restrict from, std::size_t count, Size size, std::size_t plane,
               std::byte* __restrict to) {
    for (std::size_t i = 0; i < count; ++i)
        for (std::size_t byte = 0; byte < size; ++byte)
            to[i * size + byte] = static_cast<std::byte>(from[byte * plane + i]);
}

}  // namespace

std::vector<std::uint8_t> pack_chunk(std::span<const std::byte> values, std::size_t value_size,
                                     std::size_t chunk_size) {
    thread_local std::vector<std::uint8_t> shuffled;
    shuffled.assign(chunk_size, 0);
    with_constant(value_size, [&](auto size) {
        shuffle(values.data(), values.size() / size, size, chunk_size / size, shuffled.data());
    });
    return deflated(shuffled);
}

bool unpack_chunk(std::span<std::uint8_t> packed, std::size_t value_size, std::size_t chunk_size,
                  std::span<std::byte> values) {
    thread_local std::vector<std::uint8_t> shuffled;
    shuffled.resize(chunk_size);
    const auto state = std::make_unique<inflate_state>();
    isal_inflate_init(state.get());
    state->crc_flag = ISAL_ZLIB;
    state->next_in = packed.data();
    state->avail_in = packed.size();
    state->next_out = shuffled.data();
    state->avail_out = shuffled.size();
    if (isal_inflate_stateless(state.get()) != ISAL_DECOMP_OK || state->total_out != chunk_size) return false;
    with_constant(value_size, [&](auto size) {
        unshuffle(shuffled.data(), values.size() / size, size, chunk_size / size, values.data());
    });
    return true;
}

}  // namespace albedo::formats
