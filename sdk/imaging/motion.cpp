#include "imaging/motion.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "imaging/patches.hpp"

namespace albedo::imaging {
namespace {

constexpr std::size_t probes = 64;
constexpr float least_change = 0.01F;

/// With the blur of the seed's edge, and some background.
Region box_round(const Seed& seed, const Image& image) {
    const auto [left, right] = std::ranges::minmax(seed.outline, {}, &Point::x);
    const auto [top, bottom] = std::ranges::minmax(seed.outline, {}, &Point::y);
    const auto next = [](double place) { return static_cast<int>(std::ceil(place)); };
    return image.widened(
        {next(left.x), next(top.y), next(right.x) - next(left.x), next(bottom.y) - next(top.y)}, 2);
}

/// Both frames over one area.
struct FramePair {
    Region area;
    std::vector<float> first;
    std::vector<float> last;

    std::size_t place(Region box, std::size_t x, std::size_t y) const {
        return (box.y - area.y + y) * area.width + (box.x - area.x + x);
    }

    /// Noise alone passes the limit in far fewer than one pixel of two hundred.
    bool changes_beyond(float limit, Region box) const {
        int changed = 0;
        for (int y = 0; y < box.height; ++y)
            for (std::size_t i = place(box, 0, y), end = i + box.width; i < end; ++i)
                changed += std::abs(last[i] - first[i]) > limit ? 1 : 0;
        return changed > (box.width + box.height) / 8 + static_cast<int>(box.pixels() / 200);
    }

    bool moved_within(Region box) const {
        if (box.width < 2 || !changes_beyond(least_change, box)) return false;
        std::vector<double> levels;
        std::vector<double> noise;
        for (std::size_t probe = 0; probe < probes; ++probe) {
            const std::size_t pixel = spread_index(probe, box.pixels() - box.height);
            const std::size_t i = place(box, pixel % (box.width - 1), pixel / (box.width - 1));
            levels.insert(levels.end(), {first[i], last[i]});
            noise.push_back((last[i + 1] - first[i + 1]) - (last[i] - first[i]));
        }
        const auto beyond = [&](double limit) { return changes_beyond(static_cast<float>(limit), box); };
        return beyond(5.5 * robust_deviation(std::move(noise)) / std::sqrt(2.0)) &&
               beyond((quantile(levels, 0.9) - quantile(levels, 0.1)) / 2);
    }
};

}  // namespace

void flag_moved(const Image& image, std::span<Seed> seeds) {
    std::vector<Region> boxes(seeds.size());
    std::ranges::transform(seeds, boxes.begin(), [&](const Seed& seed) { return box_round(seed, image); });
    const std::vector<Patch> patches = patches_of(boxes, image.info.width);
    parallel_for(patches.size(), [&](std::size_t index) {
        const auto [area, first, end] = patches[index];
        const FramePair frames{area, image.read(image.bands() - 1, area), image.read(image.bands(), area)};
        for (std::size_t number = first; number < end; ++number) {
            Seed& seed = seeds[number];
            seed.moved = frames.moved_within(boxes[number]);
            if (!seed.moved) continue;
            seed.spectrum = seed.spread = std::vector(image.bands(), not_a_number);
            seed.colour = Colour();
        }
    });
}

}  // namespace albedo::imaging
