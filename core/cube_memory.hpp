#pragma once

#include "albedo/cube.hpp"
#include "core/buffer_pool.hpp"

namespace albedo {

/// Uninitialised memory for a cube: what `use_cube_memory` gives, or else the pool's.
std::shared_ptr<float> cube_memory(const CubeInfo& info, const BufferPool& pool = BufferPool(0));

}  // namespace albedo
