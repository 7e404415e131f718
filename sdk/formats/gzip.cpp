#include "formats/gzip.hpp"

#include <algorithm>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>

#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include "core/fail.hpp"

namespace albedo::formats {

void gunzip(std::size_t size, const std::function<void(std::size_t, std::span<char>)>& read, std::size_t most,
            const std::function<void(std::string_view)>& take) {
    constexpr std::size_t stretch = std::size_t{1} << 17;
    constexpr int gzip_or_zlib = MAX_WBITS + 32;
    z_stream stream{};
    if (inflateInit2(&stream, gzip_or_zlib) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
    std::string packed(std::min(size, stretch), '\0');
    std::string unpacked(std::min(most + 1, stretch), '\0');
    int state = Z_OK;
    for (std::size_t offset = 0; state != Z_STREAM_END || stream.avail_in > 0 || offset < size;) {
        // Several streams may follow one another.
        if (state == Z_STREAM_END) inflateReset(&stream);
        if (stream.avail_in == 0) {
            stream.avail_in = std::min(packed.size(), size - offset);
            stream.next_in = reinterpret_cast<Bytef*>(packed.data());
            read(offset, {packed.data(), stream.avail_in});
            offset += stream.avail_in;
        }
        stream.next_out = reinterpret_cast<Bytef*>(unpacked.data());
        stream.avail_out = unpacked.size();
        state = inflate(&stream, Z_NO_FLUSH);
        if (state != Z_OK && state != Z_STREAM_END)
            fail(ErrorCode::format, "the compressed data is damaged or cut short; copy the file again");
        const std::size_t count = unpacked.size() - stream.avail_out;
        if (count > most) fail(ErrorCode::format, "the compressed data holds more than the header describes");
        most -= count;
        take({unpacked.data(), count});
    }
}

std::vector<std::uint8_t> deflated(std::span<const std::uint8_t> bytes, Deflation part) {
    thread_local std::vector<std::uint8_t> workspace(ISAL_DEF_LVL1_DEFAULT);
    const std::size_t bound = bytes.size() + bytes.size() / 100 + 1024;
    const auto packed = std::make_unique_for_overwrite<std::uint8_t[]>(bound);  // NOLINT(*-avoid-c-arrays)
    const auto stream = std::make_unique<isal_zstream>();
    isal_deflate_stateless_init(stream.get());
    stream->gzip_flag = part == Deflation::whole ? IGZIP_ZLIB : IGZIP_DEFLATE;
    stream->level = 1;
    stream->level_buf = workspace.data();
    stream->level_buf_size = workspace.size();
    stream->end_of_stream = part == Deflation::inner_part ? 0 : 1;
    stream->flush = part == Deflation::inner_part ? FULL_FLUSH : NO_FLUSH;
    stream->next_in = const_cast<std::uint8_t*>(bytes.data());  // NOLINT(*-const-cast): it only reads
    stream->avail_in = bytes.size();
    stream->next_out = packed.get();
    stream->avail_out = bound;
    if (isal_deflate_stateless(stream.get()) != COMP_OK) throw std::logic_error("deflate outgrew its bound");
    return {packed.get(), stream->next_out};
}

}  // namespace albedo::formats
