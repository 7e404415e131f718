// Highway compiles this file once for each instruction set, and picks the best when the program runs.
#include "imaging/sums.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "imaging/sums.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace albedo::imaging::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Sums what the values have beyond the first, in blocks that are short enough for floats.
Sums sum_runs(const Pixels& pixels, const float* values, Region area) {
    constexpr int block = 64;
    const hn::CappedTag<float, sums_padding> tag;
    const auto start_of = [&](const Region& run) {
        return values + (static_cast<std::ptrdiff_t>(run.y - area.y) * area.width + (run.x - area.x));
    };
    float base = NAN;
    for (const Region& run : pixels.runs)
        for (int x = 0; !std::isfinite(base) && x < run.width; ++x) base = start_of(run)[x];

    double sum = 0;
    double squares = 0;
    std::size_t count = 0;
    auto lane_sums = hn::Zero(tag);
    auto lane_squares = lane_sums;
    const auto end_block = [&]() HWY_ATTR {
        sum += hn::GetLane(hn::SumOfLanes(tag, lane_sums));
        squares += hn::GetLane(hn::SumOfLanes(tag, lane_squares));
        lane_sums = lane_squares = hn::Zero(tag);
    };
    for (int added = 0; const Region& run : pixels.runs) {
        const float* row = start_of(run);
        for (int x = 0; x < run.width; x += static_cast<int>(hn::Lanes(tag))) {
            const auto off = hn::Sub(hn::LoadU(tag, row + x), hn::Set(tag, base));
            const auto valid =
                hn::And(hn::Lt(hn::Iota(tag, x), hn::Set(tag, run.width)),
                        hn::Lt(hn::Abs(off), hn::Set(tag, std::numeric_limits<float>::infinity())));
            const auto kept = hn::IfThenElseZero(valid, off);
            lane_sums = hn::Add(lane_sums, kept);
            lane_squares = hn::MulAdd(kept, kept, lane_squares);
            count += hn::CountTrue(tag, valid);
            if (++added % block == 0) end_block();
        }
    }
    end_block();
    const double off = sum / static_cast<double>(count);
    return {base + off, std::sqrt(std::max(squares / static_cast<double>(count) - off * off, 0.0)), count};
}

}  // namespace albedo::imaging::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace albedo::imaging {

HWY_EXPORT(sum_runs);

Sums sum_over(const Pixels& pixels, const float* values, Region area) {
    return HWY_DYNAMIC_DISPATCH(sum_runs)(pixels, values, area);
}

}  // namespace albedo::imaging
#endif
