#pragma once

#include <cstdint>
#include <vector>

#include "core/picture.hpp"

namespace albedo::formats {

std::vector<std::uint8_t> jpeg_bytes(const Picture& picture);

}  // namespace albedo::formats
