#pragma once

#include "imaging/image.hpp"

namespace albedo::imaging {

/// Whether something in the box lies over about a pixel away in the repeated frame from where it lay in the
/// first one. A change of brightness alone is no motion.
bool moved_within(const Image& image, Region box);

}  // namespace albedo::imaging
