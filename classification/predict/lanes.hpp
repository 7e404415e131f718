// Many samples side by side. Short ones, as pixels are, fill the processor's vectors in no other way.
#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace albedo::predict {

inline constexpr std::size_t lane_count = 32;

/// The same value of each sample.
struct alignas(64) Lanes : std::array<double, lane_count> {};

/// What `Values` is to one sample.
using Block = std::span<const Lanes>;

/// With this and the kernels, one piece of code serves a sample or a block.
template <class Function, class... More>
double lanewise(Function function, double first, More... more) {
    return function(first, more...);
}

template <class Function, class... More>
Lanes lanewise(Function function, const Lanes& first, const More&... more) {
    Lanes result;  // NOLINT(*-member-init)
    for (std::size_t lane = 0; lane < lane_count; ++lane) result[lane] = function(first[lane], more[lane]...);
    return result;
}

}  // namespace albedo::predict
