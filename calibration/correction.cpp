// Highway compiles this file once for each instruction set, and picks the best when the program runs.
#include "calibration/correction.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "calibration/correction.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace albedo::calibration::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, Warp::spacing>;
using Vector = hn::Vec<Floats>;

constexpr float invalid = std::numeric_limits<float>::quiet_NaN();

template <class Tag, class Sample>
HWY_INLINE hn::Vec<Tag> load(Tag tag, const Sample* from) {
    if constexpr (std::is_same_v<Sample, float>)
        return hn::LoadU(tag, from);
    else
        return hn::ConvertTo(
            tag, hn::PromoteTo(hn::RebindToSigned<Tag>(), hn::LoadU(hn::Rebind<Sample, Tag>(), from)));
}

HWY_INLINE Vector lerp(Vector from, Vector to, Vector share) {
    return hn::MulAdd(hn::Sub(to, from), share, from);
}

/// A sensor row's counts and references.
template <class Sample>
struct SensorRow {
    SensorRow(const RawBand<Sample>& band, int row) {
        const FlatField<Sample>& field = band.flat_field;
        const std::size_t start = static_cast<std::size_t>(std::clamp(row, 0, band.height - 1)) * band.width;
        counts = band.counts.data() + start;
        whites = field.white.data() + (field.white.size() == band.counts.size() ? start : 0);
        darks = field.dark.data() + (field.dark.size() == band.counts.size() ? start : 0);
    }

    HWY_INLINE void prefetch(int x) const {
        hwy::Prefetch(counts + x);
        hwy::Prefetch(whites + x);
        hwy::Prefetch(darks + x);
    }

    const Sample* counts;
    const Sample* whites;
    const Sample* darks;
};

/// Converts whole vectors from `x` on, and returns where it stopped.
template <class Tag, class Sample>
HWY_INLINE int reflect_vectors(Tag tag, const RawBand<Sample>& band, int row, int x, int end, float* out) {
    const FlatField<Sample>& field = band.flat_field;
    const auto [counts, whites, darks] = SensorRow<Sample>(band, row);
    const auto steps_per_count = hn::Set(tag, static_cast<float>(1 / field.counts_per_step));
    const auto saturation = hn::Set(tag, static_cast<float>(field.saturation));
    const auto lowest = hn::Set(tag, static_cast<float>(field.dark_reflectance));
    const auto range = hn::Set(tag, static_cast<float>(field.white_reflectance - field.dark_reflectance));
    for (const int lanes = static_cast<int>(hn::Lanes(tag)); x + lanes <= end; x += lanes, out += lanes) {
        const auto raw = load(tag, counts + x);
        const auto white = load(tag, whites + x);
        const auto dark = load(tag, darks + x);
        const auto ratio = hn::Div(hn::MulSub(raw, steps_per_count, dark), hn::Sub(white, dark));
        const auto valid = hn::And(hn::Lt(raw, saturation), hn::Gt(white, dark));
        hn::StoreU(hn::IfThenElse(valid, hn::MulAdd(ratio, range, lowest), hn::Set(tag, invalid)), tag, out);
    }
    return x;
}

/// The reflectance of a sensor row from `left` up to `right`, which may reach off the sensor.
template <class Sample>
void reflect_row(const RawBand<Sample>& band, int row, int left, int right, float* out) {
    const bool on_sensor = row >= 0 && row < band.height;
    const int begin = on_sensor ? std::clamp(0, left, right) : right;
    const int end = std::clamp(band.width, begin, right);
    std::fill(out, out + (begin - left), invalid);
    std::fill(out + (end - left), out + (right - left), invalid);
    if (begin == end) return;
    const int lanes = static_cast<int>(hn::Lanes(Floats()));
    if (end - begin < lanes) {
        reflect_vectors(hn::CappedTag<float, 1>(), band, row, begin, end, out + (begin - left));
    } else if (reflect_vectors(Floats(), band, row, begin, end, out + (begin - left)) < end) {
        reflect_vectors(Floats(), band, row, end - lanes, end, out + (end - lanes - left));
    }
}

/// The last few sensor rows as reflectance, few enough to stay in the cache.
struct Ring {
    float* values;
    int left;
    int stride;
    int row_mask;

    float* at(int x, int y) const {
        return values + static_cast<std::ptrdiff_t>(y & row_mask) * stride + (x - left);
    }

    /// The index of column `whole_x` in row `y` + `whole_y`.
    HWY_INLINE auto offsets(Vector whole_x, Vector whole_y, int y) const {
        const hn::RebindToSigned<Floats> ints;
        const auto rows =
            hn::And(hn::Add(hn::NearestInt(whole_y), hn::Set(ints, y)), hn::Set(ints, row_mask));
        return hn::Add(hn::Mul(rows, hn::Set(ints, stride)),
                       hn::Sub(hn::NearestInt(whole_x), hn::Set(ints, left)));
    }
};

/// Between the first two of `at(0)` to `at(2)`, or the last two in lanes where `over` is 1 or more.
template <class At>
HWY_INLINE Vector lerp_among(Vector over, At at) {
    const Vector one = hn::Set(Floats(), 1);
    const auto further = hn::Ge(over, one);
    const Vector middle = at(1);
    return lerp(hn::IfThenElse(further, middle, at(0)), hn::IfThenElse(further, at(2), middle),
                hn::IfThenElse(further, hn::Sub(over, one), over));
}

/// Bilinear interpolation where the shifts, less (`base_x`, `base_y`), are below 2: each lane then finds its
/// four pixels among plain loads, which are much quicker than gathers.
HWY_INLINE Vector sample_nearby(const Ring& ring, int base_x, int base_y, Vector over_x, Vector over_y) {
    return lerp_among(over_y, [&](int row) HWY_ATTR {
        const float* pixels = ring.at(base_x, base_y + row);
        return lerp_among(over_x, [&](int column) HWY_ATTR { return hn::LoadU(Floats(), pixels + column); });
    });
}

/// The same by permuting lanes, for shifts below a vector's length across and `rows` - 1 down.
HWY_INLINE Vector sample_permuted(int rows, const Ring& ring, int base_x, int base_y, Vector over_x,
                                  Vector over_y) {
    const Floats tag;
    const hn::RebindToSigned<Floats> ints;
    const int lanes = static_cast<int>(hn::Lanes(tag));
    const auto whole_x = hn::ConvertTo(ints, over_x);
    const Vector share_x = hn::Sub(over_x, hn::ConvertTo(tag, whole_x));
    const auto picker = [&](int step) HWY_ATTR {
        const auto column = hn::Add(whole_x, hn::Iota(ints, step));
        return [tag, lane = hn::IndicesFromVec(tag, hn::And(column, hn::Set(ints, lanes - 1))),
                in_first = hn::RebindMask(tag, hn::Lt(column, hn::Set(ints, lanes)))](
                   Vector first, Vector second) HWY_ATTR {
            return hn::IfThenElse(in_first, hn::TableLookupLanes(first, lane),
                                  hn::TableLookupLanes(second, lane));
        };
    };
    const auto left = picker(0);
    const auto right = picker(1);
    const auto along = [&](int row) HWY_ATTR {
        const float* pixels = ring.at(base_x, base_y + row);
        const Vector first = hn::LoadU(tag, pixels);
        const Vector second = hn::LoadU(tag, pixels + lanes);
        return lerp(left(first, second), right(first, second), share_x);
    };
    Vector above = along(0);
    Vector result = above;
    for (int row = 1; row < rows; ++row, over_y = hn::Sub(over_y, hn::Set(tag, 1))) {
        const Vector below = along(row);
        result = hn::IfThenElse(hn::Ge(over_y, hn::Zero(tag)), lerp(above, below, over_y), result);
        above = below;
    }
    return result;
}

/// The same for any shifts.
HWY_INLINE Vector sample_anywhere(const Ring& ring, int base_x, int base_y, Vector over_x, Vector over_y) {
    const Floats tag;
    const hn::RebindToSigned<Floats> ints;
    const Vector whole_x = hn::Floor(over_x);
    const Vector whole_y = hn::Floor(over_y);
    const auto along = [&](int row) HWY_ATTR {
        const auto index = hn::Add(ring.offsets(whole_x, whole_y, base_y + row), hn::Iota(ints, base_x));
        return lerp(hn::GatherIndex(tag, ring.values, index), hn::GatherIndex(tag, ring.values + 1, index),
                    hn::Sub(over_x, whole_x));
    };
    return lerp(along(0), along(1), hn::Sub(over_y, whole_y));
}

/// The warp's nodes along one undistorted row. Each list has room for a vector beyond its end.
struct RowNodes {
    float* shift_x;
    float* shift_y;
    float* part_x;  ///< What the shift has beyond whole pixels.
    float* part_y;
    std::int32_t* upper;  ///< From a pixel's own column to its upper left source in the ring,
    std::int32_t* lower;  ///< and to its lower left.

    void locate(Ring ring, int y, int count) const {
        const Floats tag;
        const hn::RebindToSigned<Floats> ints;
        for (int i = 0; i < count; i += static_cast<int>(hn::Lanes(tag))) {
            const Vector across = hn::LoadU(tag, shift_x + i);
            const Vector down = hn::LoadU(tag, shift_y + i);
            const Vector whole_x = hn::Floor(across);
            const Vector whole_y = hn::Floor(down);
            hn::StoreU(hn::Sub(across, whole_x), tag, part_x + i);
            hn::StoreU(hn::Sub(down, whole_y), tag, part_y + i);
            hn::StoreU(ring.offsets(whole_x, whole_y, y), ints, upper + i);
            hn::StoreU(ring.offsets(whole_x, whole_y, y + 1), ints, lower + i);
        }
    }
};

HWY_INLINE Vector along_cell(float first, float last, int pixel) {
    const Floats tag;
    return lerp(hn::Set(tag, first), hn::Set(tag, last),
                hn::Mul(hn::Iota(tag, pixel), hn::Set(tag, 1.0F / Warp::spacing)));
}

/// One undistorted row, over `cells` cells of the warp from `x` on. It is all arithmetic, so it also fetches
/// the memory that a later row needs.
template <bool PastCache, class Sample>
HWY_NOINLINE HWY_FLATTEN void sample_row(Ring ring, int x, int y, RowNodes nodes, int cells,
                                         SensorRow<Sample> later, float* out) {
    const Floats tag;
    for (int cell = 0; cell < cells; ++cell, x += Warp::spacing, out += Warp::spacing) {
        later.prefetch(x);
        const auto fill = [&](auto sample) HWY_ATTR {
            for (int i = 0; i < Warp::spacing; i += static_cast<int>(hn::Lanes(tag))) {
                if constexpr (PastCache)
                    hn::Stream(sample(i), tag, out + i);
                else
                    hn::StoreU(sample(i), tag, out + i);
            }
        };
        // In most cells the whole pixels of the shift do not change.
        if (nodes.upper[cell] == nodes.upper[cell + 1]) {
            const float* upper = ring.values + (x + nodes.upper[cell]);
            const float* lower = ring.values + (x + nodes.lower[cell]);
            const float x0 = nodes.part_x[cell];
            const float x1 = nodes.part_x[cell + 1];
            const float y0 = nodes.part_y[cell];
            const float y1 = nodes.part_y[cell + 1];
            fill([&](int i) HWY_ATTR {
                const Vector share = along_cell(x0, x1, i);
                return lerp(lerp(hn::LoadU(tag, upper + i), hn::LoadU(tag, upper + i + 1), share),
                            lerp(hn::LoadU(tag, lower + i), hn::LoadU(tag, lower + i + 1), share),
                            along_cell(y0, y1, i));
            });
            continue;
        }
        const float least_x = std::floor(std::min(nodes.shift_x[cell], nodes.shift_x[cell + 1]));
        const float least_y = std::floor(std::min(nodes.shift_y[cell], nodes.shift_y[cell + 1]));
        const float x0 = nodes.shift_x[cell] - least_x;
        const float x1 = nodes.shift_x[cell + 1] - least_x;
        const float y0 = nodes.shift_y[cell] - least_y;
        const float y1 = nodes.shift_y[cell + 1] - least_y;
        const int base_x = x + static_cast<int>(least_x);
        const int base_y = y + static_cast<int>(least_y);
        const auto fill_by = [&](auto sample) HWY_ATTR {
            fill([&](int i) HWY_ATTR {
                return sample(ring, base_x + i, base_y, along_cell(x0, x1, i), along_cell(y0, y1, i));
            });
        };
        if (std::max(std::max(x0, x1), std::max(y0, y1)) < 2)
            fill_by([](auto... place) HWY_ATTR { return sample_nearby(place...); });
        else if (std::max(x0, x1) < static_cast<float>(hn::Lanes(tag)))
            fill_by([rows = static_cast<int>(std::max(y0, y1)) + 2](auto... place)
                        HWY_ATTR { return sample_permuted(rows, place...); });
        else
            fill_by([](auto... place) HWY_ATTR { return sample_anywhere(place...); });
    }
}

/// Writes past the cache, which spares reading the memory that is about to be overwritten.
void stream_row(const float* from, int count, float* to) {
    const Floats tag;
    const int lanes = static_cast<int>(hn::Lanes(tag));
    int i = 0;
    for (; i < count && reinterpret_cast<std::uintptr_t>(to + i) % (lanes * sizeof(float)) != 0; ++i)
        to[i] = from[i];
    for (; i + lanes <= count; i += lanes) hn::Stream(hn::LoadU(tag, from + i), tag, to + i);
    std::copy(from + i, from + count, to + i);
}

struct Reach {
    int least;
    int most;
};

/// The whole pixels by which the nodes in `nodes` shift, with a pixel to spare for rounding.
Reach reach(const std::vector<float>& shifts, int columns, Region nodes) {
    float least = std::numeric_limits<float>::max();
    float most = -least;
    for (int row = nodes.y; row < nodes.y + nodes.height; ++row)
        for (const float shift : std::span(shifts).subspan(row * columns + nodes.x, nodes.width)) {
            least = std::min(least, shift);
            most = std::max(most, shift);
        }
    return {static_cast<int>(std::floor(least - 0.01F)), static_cast<int>(std::floor(most + 0.01F))};
}

template <class Sample>
void correct_region(const RawBand<Sample>& band, Region region, float* out) {
    const Warp& warp = band.warp;
    if (warp.shift_x.empty()) {
        for (int row = 0; row < region.height; ++row, out += region.width)
            reflect_row(band, region.y + row, region.x, region.x + region.width, out);
        return;
    }

    constexpr int spacing = Warp::spacing;
    const int columns = Warp::nodes(band.width);
    const Region nodes{region.x / spacing, region.y / spacing,
                       Warp::nodes(region.x + region.width) - region.x / spacing,
                       Warp::nodes(region.y + region.height) - region.y / spacing};
    const int cells = nodes.width - 1;
    const Reach across = reach(warp.shift_x, columns, nodes);
    const Reach down = reach(warp.shift_y, columns, nodes);
    const int stride = cells * spacing + across.most - across.least + 2;
    const auto ring_rows = static_cast<int>(std::bit_ceil<unsigned>(down.most - down.least + 3));

    thread_local std::vector<float> scratch;
    const std::size_t ring_size = static_cast<std::size_t>(stride) * ring_rows;
    const std::size_t list_size = nodes.width + spacing;
    scratch.resize(std::max(scratch.size(), ring_size + list_size * (4 + spacing)));
    thread_local std::vector<std::int32_t> offsets;
    offsets.resize(std::max(offsets.size(), 2 * list_size));
    const Ring ring{scratch.data(), nodes.x * spacing + across.least, stride, ring_rows - 1};
    const auto list = [&](std::size_t index) { return &scratch[ring_size + index * list_size]; };
    const RowNodes row_nodes{list(0), list(1), list(2), list(3), offsets.data(), &offsets[list_size]};
    float* line = list(4);

    // Only the pixels that the region needs are converted. Lanes outside it work on leftovers, and are
    // dropped.
    const int left = region.x + across.least;
    const int right = region.x + region.width + across.most + 1;
    const bool outgrows_cache = region.pixels() > (std::size_t{1} << 17);
    const bool direct = cells * spacing == region.width &&
                        (!outgrows_cache || reinterpret_cast<std::uintptr_t>(out) % 64 == 0);
    const int rows_ahead = std::min(2048 / region.width, 8);
    int next_row = region.y + down.least;
    for (int row = next_row; rows_ahead > 0 && row < region.y + down.most + 2 + rows_ahead; ++row)
        for (int x = left; x < right; x += spacing)
            SensorRow(band, row).prefetch(std::clamp(x, 0, band.width - 1));
    for (int y = region.y; y < region.y + region.height; ++y, out += region.width) {
        for (; next_row <= y + down.most + 1; ++next_row)
            reflect_row(band, next_row, left, right, ring.at(left, next_row));
        const float share = static_cast<float>(y % spacing) / spacing;
        const float* above_x = &warp.shift_x[y / spacing * columns + nodes.x];
        const float* above_y = &warp.shift_y[y / spacing * columns + nodes.x];
        for (int i = 0; i < nodes.width; ++i) {
            row_nodes.shift_x[i] = above_x[i] + share * (above_x[i + columns] - above_x[i]);
            row_nodes.shift_y[i] = above_y[i] + share * (above_y[i + columns] - above_y[i]);
        }
        row_nodes.locate(ring, y, nodes.width);
        const SensorRow later(band, next_row + rows_ahead);
        if (direct) {
            (outgrows_cache ? sample_row<true, Sample>
                            : sample_row<false, Sample>)(ring, region.x, y, row_nodes, cells, later, out);
            continue;
        }
        sample_row<false>(ring, nodes.x * spacing, y, row_nodes, cells, later, line);
        if (outgrows_cache)
            stream_row(line + region.x % spacing, region.width, out);
        else
            std::copy_n(line + region.x % spacing, region.width, out);
    }
    if (outgrows_cache) hwy::FlushStream();
}

}  // namespace

void correct_counts(const RawBand<std::uint16_t>& band, Region region, float* out) {
    correct_region(band, region, out);
}

void correct_floats(const RawBand<float>& band, Region region, float* out) {
    correct_region(band, region, out);
}

}  // namespace albedo::calibration::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace albedo::calibration {

HWY_EXPORT(correct_counts);
HWY_EXPORT(correct_floats);

void correct(const RawBand<std::uint16_t>& band, Region region, std::span<float> out) {
    HWY_DYNAMIC_DISPATCH(correct_counts)(band, region, out.data());
}

void correct(const RawBand<float>& band, Region region, std::span<float> out) {
    HWY_DYNAMIC_DISPATCH(correct_floats)(band, region, out.data());
}

}  // namespace albedo::calibration
#endif
