#include "imaging/patches.hpp"

#include <algorithm>

namespace albedo::imaging {
namespace {

/// To start a row takes as long as this many of its pixels.
constexpr int row_cost = 128;

/// A wider row spans too many of a rotated sensor's.
constexpr int widest_patch = 640;

/// An image is computed in whole vectors of this many pixels, and others have to be copied out of them.
constexpr int grain = 16;

std::size_t cost_of(Region area) {
    area.width += row_cost;
    return area.pixels();
}

}  // namespace

std::vector<Patch> patches_of(std::span<const Region> boxes, int frame_width) {
    std::vector<Patch> patches;
    for (std::size_t index = 0; index < boxes.size(); ++index) {
        const Region box = boxes[index];
        if (!patches.empty()) {
            const Region last = patches.back().area;
            Region both{std::min(last.x, box.x), std::min(last.y, box.y)};
            both.width = std::max(last.x + last.width, box.x + box.width) - both.x;
            both.height = std::max(last.y + last.height, box.y + box.height) - both.y;
            if (both.width <= widest_patch && cost_of(both) <= cost_of(last) + cost_of(box)) {
                patches.back() = {both, patches.back().first, index + 1};
                continue;
            }
        }
        patches.push_back({box, index, index + 1});
    }
    for (Patch& patch : patches) {
        const int right =
            std::min((patch.area.x + patch.area.width + grain - 1) / grain * grain, frame_width);
        patch.area.x -= patch.area.x % grain;
        patch.area.width = right - patch.area.x;
    }
    return patches;
}

}  // namespace albedo::imaging
