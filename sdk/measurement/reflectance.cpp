#include "albedo/reflectance.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "calibration/correction.hpp"
#include "core/cube_memory.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "formats/registry.hpp"
#include "sdk/measurement/certificates.hpp"
#include "sdk/storage/inputs.hpp"

namespace albedo {
namespace {

using formats::CubeSource;
using formats::Piece;
using Field = calibration::FlatField<float>;

void check_counts(const CubeInfo& info, std::string_view role) {
    if (info.quantity != Quantity::counts && info.quantity != Quantity::unstated)
        fail(ErrorCode::mismatch, "the {} already holds {}; give raw counts", role,
             quantity_name(info.quantity));
}

void check_reference(const CubeInfo& ours, const CubeInfo& theirs, std::string_view role, References mode) {
    check_counts(theirs, role);
    // Many programs write no wavelengths for references, or write them with fewer digits.
    const bool comparable = ours.axis.unit != AxisUnit::index && theirs.axis.unit != AxisUnit::index;
    const auto close = [](double a, double b) { return std::abs(a - b) <= 2e-4 * std::abs(a); };
    if (ours.axis.size() != theirs.axis.size() ||
        (comparable && !std::ranges::equal(ours.axis.values, theirs.axis.in(ours.axis.unit).values, close)))
        fail(ErrorCode::mismatch, "the {} differs in its bands: {} against the sample's {}", role,
             theirs.axis.describe(), ours.axis.describe());
    if (ours.width != theirs.width)
        fail(ErrorCode::mismatch, "the {} differs in its width: {} samples against the sample's {}", role,
             theirs.width, ours.width);
    if (mode != References::line && ours.height != theirs.height)
        fail(ErrorCode::mismatch,
             "the {} differs in its height: {} lines against the sample's {}; for a push-broom camera use "
             "--references line",
             role, theirs.height, ours.height);
}

/// For each band, the mean of a push-broom's lines.
std::vector<calibration::Reference> mean_lines(const CubeSource& cube) {
    const CubeInfo info = cube.settled_info();
    std::vector<calibration::Average> averages(info.axis.size(),
                                               calibration::Average(info.width, info.saturation));
    cube.each_piece([&](const Piece& piece, std::span<const float> values) {
        parallel_for(piece.bands, [&](std::size_t index) {
            for (std::size_t line = 0; line < piece.lines; ++line)
                averages[piece.first_band + index].add(
                    piece.band(values, index).subspan(line * piece.width, piece.width));
        });
    });
    std::vector<calibration::Reference> lines;
    lines.reserve(averages.size());
    for (calibration::Average& average : averages) lines.push_back(std::move(average).result());
    return lines;
}

/// Gives the reference of each band of a piece.
using ReferenceReader = std::function<std::vector<calibration::Reference>(const Piece&)>;

ReferenceReader reader_of(const CubeSource& cube, References mode) {
    if (mode == References::line)
        return [lines = mean_lines(cube)](const Piece& piece) {
            const auto part = std::span(lines).subspan(piece.first_band, piece.bands);
            return std::vector(part.begin(), part.end());
        };
    const CubeSource banded = cube.by_bands();
    return [banded, info = banded.settled_info()](const Piece& piece) {
        std::vector<float> values(piece.size());
        banded.fill(piece, values);
        std::vector<calibration::Reference> frames(piece.bands);
        parallel_for(piece.bands, [&](std::size_t index) {
            frames[index] =
                calibration::single_frame(piece.band(std::span(values), index), info.width, info.saturation);
        });
        return frames;
    };
}

CubeSource corrected(const CubeSource& sample, const CubeSource& white, const CubeSource& dark,
                     const ReflectanceOptions& options) {
    check_counts(sample.info, "sample");
    check_reference(sample.info, white.info, "white reference", options.references);
    check_reference(sample.info, dark.info, "dark reference", options.references);
    const CubeSource raw = options.references == References::line ? sample : sample.by_bands();
    const CubeInfo info = raw.settled_info();
    const auto fill = [raw, saturation = info.saturation, whites = reader_of(white, options.references),
                       darks = reader_of(dark, options.references),
                       plates = plate_reflectance(options.certificates, info.axis), pool = BufferPool(1),
                       mostly_valid = std::make_shared<std::vector<char>>(info.axis.size())](
                          const Piece& piece, std::span<float> values) {
        const auto buffer = pool.take<float>(values.size());
        const std::span counts(buffer.get(), values.size());
        raw.fill(piece, counts);
        auto bright = whites(piece);
        auto dim = darks(piece);
        parallel_for(piece.bands, [&](std::size_t index) {
            const std::size_t band = piece.first_band + index;
            Field field =
                calibration::flat_field(std::move(bright[index]), std::move(dim[index]), saturation);
            field.white_reflectance = plates.white[band];
            field.dark_reflectance = plates.dark[band];
            (*mostly_valid)[band] = field.invalid_count() * 2 <= field.white.size() ? 1 : 0;
            const Region frame{0, 0, raw.info.width, static_cast<int>(piece.lines)};
            calibration::correct({frame.width, frame.height, piece.band(counts, index), field, {}}, frame,
                                 piece.band(values, index));
        });
        if (piece.first_band + piece.bands == mostly_valid->size() &&
            !std::ranges::contains(*mostly_valid, 1))
            fail(ErrorCode::calibration,
                 "in no band is the white unsaturated and clearly above the dark; check that the two are not "
                 "swapped");
    };
    return {CubeInfo{info.width, info.height, info.axis, Quantity::reflectance, info.mm_per_pixel}, fill,
            raw.order};
}

}  // namespace

Cube reflectance(const Cube& raw, const Cube& white, const Cube& dark, const ReflectanceOptions& options) {
    const CubeSource source =
        corrected(CubeSource::of(raw), CubeSource::of(white), CubeSource::of(dark), options);
    Cube result(source.info, cube_memory(source.info));
    for (const Piece& piece : source.pieces())
        source.fill(piece, result.values().subspan(piece.first_band * piece.pixels(), piece.size()));
    return result;
}

ReflectanceSummary write_reflectance(const std::string& raw, const std::string& white,
                                     const std::string& dark, const std::string& out, bool overwrite,
                                     const ReflectanceOptions& options) {
    check_free(out, overwrite);
    ReflectanceSummary summary;
    std::vector<CubeSource> cubes;
    for (const std::string& path : {raw, white, dark})
        for (const std::string& note : cubes.emplace_back(storage::open_cube(path)).about.notes)
            summary.notes.push_back(fmt::format("{}: {}", path, note));
    CubeSource source = corrected(cubes[0], cubes[1], cubes[2], options);
    source.fill = [&summary, fill = source.fill](const Piece& piece, std::span<float> values) {
        fill(piece, values);
        summary.values += values.size();
        std::atomic<std::size_t> invalid = 0;
        parallel_for(piece.bands,
                     [&](std::size_t index) { invalid += count_nan(piece.band(values, index)); });
        summary.invalid += invalid;
    };
    formats::write(source, out, overwrite);
    return summary;
}

}  // namespace albedo
