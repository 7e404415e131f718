// libpng spends most of a second in zlib on a tray's picture, so ISA-L packs it here.
#include "formats/png.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/gzip.hpp"

namespace albedo::formats {
namespace {

/// The highest first.
std::string four_bytes(std::size_t value) {
    return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U), static_cast<char>(value >> 8U),
            static_cast<char>(value)};
}

void add_chunk(std::string& file, std::string_view type, std::string_view data) {
    const std::size_t start = file.append(four_bytes(data.size())).size();
    file.append(type).append(data);
    file += four_bytes(
        crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(&file[start]), file.size() - start));
}

/// Some rows, packed apart from the others.
struct Strip {
    std::string chunk;
    std::size_t size = 0;  ///< Before packing, as is the checksum.
    std::uint32_t checksum = 0;
};

Strip pack(const Picture& picture, std::size_t first, std::size_t count) {
    // Each row is its difference from the one above, after the number of that filter.
    constexpr std::uint8_t up = 2;
    const std::size_t size = std::size_t{3} * picture.width;
    const std::vector<std::uint8_t> black(size);
    std::vector<std::uint8_t> rows((size + 1) * count, up);
    for (std::size_t y = 0; y < count; ++y) {
        const std::uint8_t* row = &picture.rgb[(first + y) * size];
        std::transform(row, row + size, first + y == 0 ? black.data() : row - size, &rows[y * (size + 1) + 1],
                       std::minus<std::uint8_t>());
    }
    const bool last = std::cmp_equal(first + count, picture.height);
    const std::vector<std::uint8_t> packed =
        deflated(rows, last ? Deflation::last_part : Deflation::inner_part);
    Strip strip{.size = rows.size(), .checksum = isal_adler32(1, rows.data(), rows.size())};
    add_chunk(strip.chunk, "IDAT", {reinterpret_cast<const char*>(packed.data()), packed.size()});
    return strip;
}

}  // namespace

std::string png_bytes(const Picture& picture) {
    using namespace std::string_literals;
    if (picture.rgb.empty() || picture.rgb.size() > 2'000'000'000)
        fail(ErrorCode::file, "a PNG picture cannot have {} x {} pixels", picture.width, picture.height);
    const auto height = static_cast<std::size_t>(picture.height);
    const std::size_t rows = (std::size_t{1} << 16) / picture.width + 1;
    std::vector<Strip> strips((height + rows - 1) / rows);
    parallel_for(strips.size(), [&](std::size_t index) {
        strips[index] = pack(picture, index * rows, std::min(rows, height - index * rows));
    });

    const std::string eight_bit_rgb = "\x08\x02\0\0\0"s;
    std::string file = "\x89PNG\r\n\x1A\n";
    add_chunk(file, "IHDR", four_bytes(picture.width) + four_bytes(picture.height) + eight_bit_rgb);
    add_chunk(file, "sRGB", "\0"s);
    const std::string zlib_header = "\x78\x01";
    add_chunk(file, "IDAT", zlib_header);
    uLong checksum = 1;
    for (const Strip& strip : strips) {
        file += strip.chunk;
        checksum = adler32_combine(checksum, strip.checksum, static_cast<z_off_t>(strip.size));
    }
    add_chunk(file, "IDAT", four_bytes(checksum));
    add_chunk(file, "IEND", "");
    return file;
}

void write_png(const Picture& picture, const Path& path, bool overwrite) {
    write_file(path, png_bytes(picture), overwrite);
}

}  // namespace albedo::formats
