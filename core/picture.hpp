#pragma once

#include <cstdint>
#include <vector>

namespace albedo {

/// For people to look at.
struct Picture {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> rgb;  ///< Row after row.
};

}  // namespace albedo
