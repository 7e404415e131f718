#pragma once

#include "albedo/cube.hpp"
#include "core/buffer_pool.hpp"

namespace albedo {

/// Uninitialised memory for a cube: what `use_cube_memory` gives, or else that of the last cube of this
/// size that was let go of, since trays and batches of files have one size.
std::shared_ptr<float> cube_memory(const CubeInfo& info);

}  // namespace albedo
