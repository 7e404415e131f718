#include "albedo/cube.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/buffer_pool.hpp"
#include "core/fail.hpp"
#include "core/statistics.hpp"

namespace albedo {
namespace {

std::size_t value_count(const CubeInfo& info) {
    if (info.width <= 0 || info.height <= 0 || info.axis.size() == 0)
        fail(ErrorCode::usage,
             "a cube needs at least one pixel and one band, not {} x {} pixels and {} bands", info.width,
             info.height, info.axis.size());
    return Region{0, 0, info.width, info.height}.pixels() * info.axis.size();
}

}  // namespace

Cube::Cube(const CubeInfo& info) : Cube(info, BufferPool(0).take<float>(value_count(info))) {
    std::ranges::fill(values(), 0.0F);
}

Cube::Cube(CubeInfo info, std::shared_ptr<float> values)
    : info_(std::move(info)), values_(std::move(values)) {}

std::vector<double> Cube::spectrum(int x, int y) const {
    if (x < 0 || y < 0 || x >= info_.width || y >= info_.height)
        fail(ErrorCode::usage, "pixel ({}, {}) is outside the cube of {} x {}", x, y, info_.width,
             info_.height);
    std::vector<double> result(bands());
    for (std::size_t index = 0; index < bands(); ++index)
        result[index] = band(index)[static_cast<std::size_t>(y) * info_.width + x];
    return result;
}

std::size_t Cube::invalid_count() const {
    return count_nan(values());
}

}  // namespace albedo
