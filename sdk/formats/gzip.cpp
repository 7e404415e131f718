#include "formats/gzip.hpp"

#include <algorithm>
#include <memory>
#include <new>
#include <string>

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

}  // namespace albedo::formats
