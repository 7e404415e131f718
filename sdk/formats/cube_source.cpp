#include "formats/cube_source.hpp"

#include <cmath>
#include <numeric>

#include "core/cube_memory.hpp"
#include "core/parallel.hpp"

namespace albedo::formats {
namespace {

constexpr std::size_t piece_values = std::size_t{1} << 22;

/// Returns the highest value, if the saturation is still to be found.
float fill_for_highest(const CubeSource& cube, Piece piece, std::span<float> values) {
    Highest highest;
    if (cube.highest_count > 0) piece.highest = &highest;
    cube.fill(piece, values);
    if (piece.highest && highest.shown() != values.size())
        parallel_for(piece.bands, [&](std::size_t band) { highest.show(piece.band(values, band)); });
    return highest.value();
}

/// Files do not give the sensor's depth, but counts whose highest is just that of a usual one were clipped.
CubeInfo with_saturation(const CubeSource& cube, float highest) {
    CubeInfo info = cube.info;
    const bool usual = highest == 1023 || highest == 4095 || highest == 16383 || highest == 65520;
    if (cube.highest_count > 0) info.saturation = usual ? highest : cube.highest_count;
    return info;
}

}  // namespace

CubeSource CubeSource::of(const Cube& cube) {
    return {cube.info(), [cube](const Piece& piece, std::span<float> values) {
                std::copy_n(cube.band(piece.first_band).data(), values.size(), values.begin());
            }};
}

void CubeSource::stored_as(SampleType type) {
    fits_16_bits = type.kind == SampleType::natural && type.size <= 2;
    const bool raw = info.quantity == Quantity::unstated || info.quantity == Quantity::counts;
    const int bits = static_cast<int>(8 * type.size) - (type.kind == SampleType::integer ? 1 : 0);
    if (type.kind != SampleType::real && raw && std::isinf(info.saturation))
        highest_count = std::ldexp(1, bits) - 1;
    if (type.size > (type.kind == SampleType::real ? 4 : 2))
        about.notes.push_back(
            fmt::format("The values have {} bits, and are rounded to 32-bit floats.", 8 * type.size));
}

Piece CubeSource::whole() const {
    return {0, info.axis.size(), 0, static_cast<std::size_t>(info.height),
            static_cast<std::size_t>(info.width)};
}

std::vector<Piece> CubeSource::pieces(std::size_t lines_at_once) const {
    const Piece all = whole();
    const bool banded = order == Order::bands;
    const std::size_t total = banded ? all.bands : all.lines;
    const std::size_t unit = banded ? 1 : lines_at_once;
    const std::size_t step = std::max<std::size_t>(piece_values / (all.size() / total) / unit, 1) * unit;
    std::vector<Piece> result;
    for (std::size_t first = 0; first < total; first += step) {
        Piece& piece = result.emplace_back(all);
        (banded ? piece.first_band : piece.first_line) = first;
        (banded ? piece.bands : piece.lines) = std::min(step, total - first);
    }
    return result;
}

CubeInfo CubeSource::each_piece(const Visit& visit, std::size_t lines_at_once) const {
    const std::vector<Piece> all = pieces(lines_at_once);
    const auto buffer = BufferPool(0).take<float>(all.front().size());
    float highest = 0;
    for (const Piece& piece : all) {
        const std::span values(buffer.get(), piece.size());
        highest = std::max(highest, fill_for_highest(*this, piece, values));
        visit(piece, values);
    }
    return with_saturation(*this, highest);
}

CubeInfo CubeSource::settled_info() const {
    return highest_count > 0 ? each_piece([](const Piece&, std::span<const float>) {}) : info;
}

Cube CubeSource::load() const {
    const Piece all = whole();
    if (all.size() > memory_bytes() / sizeof(float))
        fail(ErrorCode::file,
             "the cube takes {:.1f} GB, which is more than the memory; only info, convert and reflectance "
             "work "
             "in pieces",
             static_cast<double>(all.size()) * sizeof(float) / 1e9);
    const auto buffer = cube_memory(info);
    const std::span values(buffer.get(), all.size());
    return {with_saturation(*this, fill_for_highest(*this, all, values)), buffer};
}

CubeSource CubeSource::by_bands() const {
    if (order == Order::bands) return *this;
    CubeSource result = pieces().size() == 1 ? of(load()) : CubeSource();
    if (!result.fill) {
        const InputFile copy = scratch_file([&](AtomicFile& file) { result.info = write_bare(file); });
        result.fill = [copy](const Piece& piece, std::span<float> values) {
            copy.read_at(piece.first_band * piece.pixels() * sizeof(float),
                         {reinterpret_cast<char*>(values.data()), values.size_bytes()});
        };
    }
    result.fits_16_bits = fits_16_bits;
    return result;
}

CubeInfo CubeSource::write_bare(AtomicFile& file) const {
    const std::size_t pixels = whole().pixels();
    return each_piece([&](const Piece& piece, std::span<const float> values) {
        for (std::size_t index = 0; index < piece.bands; ++index) {
            const auto band = piece.band(values, index);
            file.write_at(
                ((piece.first_band + index) * pixels + piece.first_line * piece.width) * sizeof(float),
                {reinterpret_cast<const char*>(band.data()), band.size_bytes()});
        }
    });
}

Axis numbered_bands(std::size_t count) {
    Axis axis{AxisUnit::index, std::vector<double>(count)};
    std::iota(axis.values.begin(), axis.values.end(), 1);
    return axis;
}

}  // namespace albedo::formats
