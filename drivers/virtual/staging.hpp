// The faults and mistakes that an address can stage.
#pragma once

#include <cstdint>

#include "core/names.hpp"

namespace albedo::simulation {

enum class Fault : std::uint8_t {
    none,
    dirt,
    scratch,
    room_light,
    warming,
    saturation,
    aged_light,
    weak_light,
    dead_light,
    nonlinear
};

inline constexpr Names<Fault, 10> faults{"fault",
                                         {"none", "dirt", "scratch", "room-light", "warming", "saturation",
                                          "aged-light", "weak-light", "dead-light", "nonlinear"}};

/// What is really in view. The first four are the protocol's targets.
enum class Plate : std::uint8_t { sample, white, dark, dots, none, grey };

inline constexpr Names<Plate, 6> plates{"plate", {"sample", "white", "dark", "dots", "none", "grey"}};

}  // namespace albedo::simulation
