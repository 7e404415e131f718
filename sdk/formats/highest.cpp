// Highway compiles this file once for each instruction set, and picks the best when the program runs.
#include "formats/highest.hpp"

#include <algorithm>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/highest.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace albedo::formats::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Of whole vectors, the last of which overlaps the one before.
template <class Tag>
HWY_INLINE float highest_in_vectors(Tag tag, std::span<const float> values) {
    const auto infinite = hn::Set(tag, std::numeric_limits<float>::infinity());
    auto top = hn::Zero(tag);
    for (std::size_t i = 0; i < values.size(); i += hn::Lanes(tag)) {
        const auto some = hn::LoadU(tag, &values[std::min(i, values.size() - hn::Lanes(tag))]);
        top = hn::Max(top, hn::IfThenElseZero(hn::Lt(some, infinite), some));
    }
    return hn::GetLane(hn::MaxOfLanes(tag, top));
}

float highest_of(std::span<const float> values) {
    const hn::ScalableTag<float> tag;
    return values.size() < hn::Lanes(tag) ? highest_in_vectors(hn::CappedTag<float, 1>(), values)
                                          : highest_in_vectors(tag, values);
}

}  // namespace albedo::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace albedo::formats {

HWY_EXPORT(highest_of);

void Highest::show(std::span<const float> values) {
    const float top = HWY_DYNAMIC_DISPATCH(highest_of)(values);
    for (float known = value_; known < top && !value_.compare_exchange_weak(known, top);) {
    }
    shown_.fetch_add(values.size(), std::memory_order_relaxed);
}

}  // namespace albedo::formats
#endif
