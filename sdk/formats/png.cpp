// libpng spends most of a second in zlib on a tray's picture, so ISA-L packs it here.
#include "formats/png.hpp"

#include <algorithm>
#include <functional>

#include <isa-l/crc.h>

#include "core/fail.hpp"
#include "core/large_pages.hpp"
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

/// Each row as its difference from the one above, after the number of that filter.
LargeVector<std::uint8_t> filtered(const Picture& picture) {
    constexpr std::uint8_t up = 2;
    const std::size_t size = std::size_t{3} * picture.width;
    const std::vector<std::uint8_t> black(size);
    LargeVector<std::uint8_t> rows((size + 1) * picture.height, up);
    for (std::size_t y = 0; y < static_cast<std::size_t>(picture.height); ++y) {
        const std::uint8_t* row = &picture.rgb[y * size];
        std::transform(row, row + size, y == 0 ? black.data() : row - size, &rows[y * (size + 1) + 1],
                       std::minus<std::uint8_t>());
    }
    return rows;
}

}  // namespace

std::string png_bytes(const Picture& picture) {
    using namespace std::string_literals;
    if (picture.rgb.empty() || picture.rgb.size() > 2'000'000'000)
        fail(ErrorCode::file, "a PNG picture cannot have {} x {} pixels", picture.width, picture.height);
    const std::vector<std::uint8_t> packed = deflated(filtered(picture));
    const std::string eight_bit_rgb = "\x08\x02\0\0\0"s;
    std::string file = "\x89PNG\r\n\x1A\n";
    add_chunk(file, "IHDR", four_bytes(picture.width) + four_bytes(picture.height) + eight_bit_rgb);
    add_chunk(file, "sRGB", "\0"s);
    // Some readers refuse a large chunk.
    constexpr std::size_t longest_chunk = std::size_t{1} << 20;
    const std::string_view data(reinterpret_cast<const char*>(packed.data()), packed.size());
    file.reserve(data.size() + data.size() / 1000 + 100);
    for (std::size_t at = 0; at < data.size(); at += longest_chunk)
        add_chunk(file, "IDAT", data.substr(at, longest_chunk));
    add_chunk(file, "IEND", "");
    return file;
}

void write_png(const Picture& picture, const Path& path, bool overwrite) {
    write_file(path, png_bytes(picture), overwrite);
}

}  // namespace albedo::formats
