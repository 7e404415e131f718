#pragma once

#include <vector>

#include "imaging/background.hpp"
#include "imaging/objects.hpp"

namespace albedo::imaging {

/// The objects in a rough blob, which may also hold their shadows. `scale` is a pixel's size.
std::vector<Object> refine(const Background& background, const Blob& rough, double scale);

}  // namespace albedo::imaging
