#include "formats/envi.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>

#include <zlib.h>

#include "core/buffer_pool.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "formats/envi_header.hpp"
#include "formats/saturation.hpp"

namespace albedo::formats {
namespace {

namespace fs = std::filesystem;

constexpr std::array data_extensions{".raw", ".img", ".dat", ".bil", ".bsq", ".bip", ".bin", ".envi"};

bool is_header(const Path& path) {
    return lower(path.extension().string()) == ".hdr";
}

Path find_data(const Path& header) {
    std::vector<std::string> found;
    const std::string stem = header.stem().string();
    for (const auto& entry : fs::directory_iterator(fs::absolute(header).parent_path())) {
        const Path& path = entry.path();
        const bool fits = path.filename() == stem || (path.stem() == stem && !is_header(path) &&
                                                      is_envi_extension(lower(path.extension().string())));
        if (fits && entry.is_regular_file()) found.push_back(path.filename().string());
    }
    if (found.empty()) fail(ErrorCode::file, "no data file such as {}.raw lies beside the header", stem);
    if (found.size() > 1)
        fail(ErrorCode::usage, "the header fits several data files ({}); name the one to read", join(found));
    return header.parent_path() / found.front();
}

std::string gunzip(const Path& path) {
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
    std::string bytes;
    std::string piece(1 << 20, '\0');
    for (int size = 0; (size = gzread(file.get(), piece.data(), piece.size())) != 0;
         bytes.append(piece, 0, size))
        if (size < 0) fail(ErrorCode::format, "the compressed data is damaged or unreadable");
    return bytes;
}

/// How many values lie between neighbouring samples, lines and bands.
struct Strides {
    std::size_t sample;
    std::size_t line;
    std::size_t band;
};

Strides strides_of(const std::string& interleave, const CubeInfo& info) {
    const auto width = static_cast<std::size_t>(info.width);
    const std::size_t bands = info.axis.size();
    if (interleave == "bil") return {1, width * bands, width};
    if (interleave == "bip") return {bands, width * bands, 1};
    if (interleave == "bsq" || bands == 1) return {1, width, width * info.height};
    fail(ErrorCode::format, "the header needs 'interleave', as bsq, bil or bip");
}

template <class Stored>
Cube decode(const EnviHeader& header, std::string_view bytes) {
    const double needed =
        header.number("samples", 0) * header.number("lines", 0) * header.number("bands", 0) * sizeof(Stored);
    // A few bytes may follow the values. More mean that the header's shape is wrong, which would scramble
    // them.
    const double surplus = static_cast<double>(bytes.size()) - needed;
    if (surplus < 0 || surplus > std::clamp(needed / 100, 16.0, 4096.0))
        fail(ErrorCode::format,
             "the header describes {:.0f} bytes and the data file has {}; one is cut short or belongs to "
             "another cube",
             needed, bytes.size());
    CubeInfo info = header.cube_info();
    const Strides strides = strides_of(header.word("interleave"), info);
    const bool swap = header.count("byte order", 0, 0) == 1;
    const auto ignored = static_cast<float>(header.number("data ignore value", not_a_number));
    const std::vector<double> gains = header.per_band("data gain values");
    const std::vector<double> offsets = header.per_band("data offset values");
    const double scale = header.number("reflectance scale factor", 1);

    const auto values = BufferPool(0).take<float>(static_cast<std::size_t>(needed) / sizeof(Stored));
    const Cube cube(info, values);
    parallel_for(info.height, [&](std::size_t line) {
        for (std::size_t band = 0; band < cube.bands(); ++band) {
            const double gain = (gains.empty() ? 1 : gains[band]) / scale;
            const double offset = (offsets.empty() ? 0 : offsets[band]) / scale;
            const char* from = bytes.data() + (line * strides.line + band * strides.band) * sizeof(Stored);
            for (float& value : cube.band(band).subspan(line * info.width, info.width)) {
                std::array<char, sizeof(Stored)> raw{};
                std::memcpy(raw.data(), from, raw.size());
                if (swap) std::ranges::reverse(raw);
                const auto stored = static_cast<double>(std::bit_cast<Stored>(raw));
                value = static_cast<float>(static_cast<float>(stored) == ignored ? not_a_number
                                                                                 : stored * gain + offset);
                from += strides.sample * sizeof(Stored);
            }
        }
    });
    if (std::is_integral_v<Stored> && info.quantity == Quantity::unstated && gains.empty() && offsets.empty())
        info.saturation = saturation_of<Stored>(cube);
    return {info, values};
}

}  // namespace

bool is_envi_extension(const std::string& extension) {
    return extension == ".hdr" || std::ranges::count(data_extensions, extension) > 0;
}

std::optional<Path> find_envi_header(const Path& path) {
    if (is_header(path)) return path;
    std::error_code ignored;
    for (const std::string extension : {".hdr", ".HDR"})
        for (const Path& header : {Path(path.string() + extension), Path(path).replace_extension(extension)})
            if (fs::exists(header, ignored)) return header;
    return std::nullopt;
}

Cube read_envi(const Path& path) {
    const auto header_path = find_envi_header(path);
    if (!header_path) fail(ErrorCode::file, "no ENVI header (.hdr) lies beside it");
    // Only ASCII fields are used, so the header's encoding does not matter.
    const EnviHeader header(read_file(*header_path));
    const Path data = is_header(path) ? find_data(path) : path;
    const std::string file = header.count("file compression", 0, 0) == 1 ? gunzip(data) : read_file(data);
    const auto bytes =
        std::string_view(file).substr(std::min(header.count("header offset", 0, 0), file.size()));
    switch (const std::size_t type = header.count("data type", 1)) {
        case 1: return decode<std::uint8_t>(header, bytes);
        case 2: return decode<std::int16_t>(header, bytes);
        case 3: return decode<std::int32_t>(header, bytes);
        case 4: return decode<float>(header, bytes);
        case 5: return decode<double>(header, bytes);
        case 12: return decode<std::uint16_t>(header, bytes);
        case 13: return decode<std::uint32_t>(header, bytes);
        case 14: return decode<std::int64_t>(header, bytes);
        case 15: return decode<std::uint64_t>(header, bytes);
        default: fail(ErrorCode::format, "data type {} is not one of real numbers", type);
    }
}

void write_envi(const Cube& cube, const Path& path, bool overwrite) {
    AtomicFile header(Path(path).replace_extension(".hdr"), overwrite);
    AtomicFile data(is_header(path) ? Path(path).replace_extension(".img") : path, overwrite);
    header.write(envi_header_text(cube.info()));
    data.write({reinterpret_cast<const char*>(cube.values().data()), cube.values().size_bytes()});
    data.commit();
    header.commit();
}

}  // namespace albedo::formats
