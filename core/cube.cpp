#include "albedo/cube.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/cube_memory.hpp"
#include "core/fail.hpp"
#include "core/large_pages.hpp"
#include "core/statistics.hpp"

namespace albedo {
namespace {

/// 512 MB. More is not held back from the rest of the program.
constexpr std::size_t largest_kept = std::size_t{1} << 27;

thread_local CubeMemory callers_memory;

}  // namespace

void use_cube_memory(CubeMemory memory) {
    callers_memory = std::move(memory);
}

std::shared_ptr<float> cube_memory(const CubeInfo& info) {
    constexpr double most_values = 1e13;
    if (info.width <= 0 || info.height <= 0 || info.axis.size() == 0 ||
        static_cast<double>(info.axis.size()) * info.width * info.height > most_values)
        fail(ErrorCode::usage, "a cube cannot have {} x {} pixels and {} bands", info.width, info.height,
             info.axis.size());
    const std::size_t count = Region{0, 0, info.width, info.height}.pixels() * info.axis.size();
    // Apart, so that a mask or a class map does not displace its tray.
    static const BufferPool planes(1);
    static const BufferPool stacks(1);
    const BufferPool& pool = info.axis.size() <= 3 && count <= largest_kept / 8 ? planes : stacks;
    if (!callers_memory) return (count <= largest_kept ? pool : BufferPool(0)).take<float>(count);
    std::shared_ptr<float> values = callers_memory(count);
    claim_large_pages(values.get(), count * sizeof(float));
    return values;
}

Cube::Cube(const CubeInfo& info) : Cube(info, cube_memory(info)) {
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
