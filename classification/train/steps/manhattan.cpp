// Highway compiles this file once for each instruction set, and picks the best when the program runs.
#include "train/steps/manhattan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "train/steps/manhattan.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace albedo::train::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Two rows against four at a time, which the registers hold.
void minima_of_tiles(std::span<const float> a, std::span<const float> b, std::size_t columns, float* out) {
    const hn::CappedTag<float, manhattan_columns> tag;
    const std::size_t b_rows = b.size() / columns;
    for (std::size_t j = 0; j < b_rows; j += 4)
        for (std::size_t i = 0; i < a.size() / columns; i += 2) {
            auto upper0 = hn::Zero(tag);
            auto upper1 = upper0, upper2 = upper0, upper3 = upper0;
            auto lower0 = upper0, lower1 = upper0, lower2 = upper0, lower3 = upper0;
            for (std::size_t k = 0; k < columns; k += hn::Lanes(tag)) {
                const auto first = hn::LoadU(tag, &a[i * columns + k]);
                const auto second = hn::LoadU(tag, &a[(i + 1) * columns + k]);
                const auto add = [&](std::size_t row, auto& upper, auto& lower) HWY_ATTR {
                    const auto other = hn::LoadU(tag, &b[(j + row) * columns + k]);
                    upper = hn::Add(upper, hn::Min(first, other));
                    lower = hn::Add(lower, hn::Min(second, other));
                };
                add(0, upper0, lower0);
                add(1, upper1, lower1);
                add(2, upper2, lower2);
                add(3, upper3, lower3);
            }
            const auto store = [&](std::size_t row, auto upper, auto lower) HWY_ATTR {
                out[i * b_rows + j + row] = hn::GetLane(hn::SumOfLanes(tag, upper));
                out[(i + 1) * b_rows + j + row] = hn::GetLane(hn::SumOfLanes(tag, lower));
            };
            store(0, upper0, lower0);
            store(1, upper1, lower1);
            store(2, upper2, lower2);
            store(3, upper3, lower3);
        }
}

}  // namespace albedo::train::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace albedo::train {

HWY_EXPORT(minima_of_tiles);

void sum_minima(std::span<const float> a, std::span<const float> b, std::size_t columns, float* out) {
    HWY_DYNAMIC_DISPATCH(minima_of_tiles)(a, b, columns, out);
}

}  // namespace albedo::train
#endif
