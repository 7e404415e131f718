#include "imaging/motion.hpp"

#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"

namespace albedo::imaging {
namespace {

/// Takes in the edge of a seed whose box holds only its inside, and some background.
constexpr int margin = 4;

constexpr std::size_t probes = 64;
constexpr double least_change = 0.01;

}  // namespace

bool moved_within(const Image& image, Region box) {
    box = image.widened(box, margin);
    const std::vector<float> first = image.read(image.bands() - 1, box);
    const std::vector<float> last = image.read(image.bands(), box);

    std::vector<double> levels;
    std::vector<double> noise;
    for (std::size_t probe = 0; probe < probes && first.size() > 1; ++probe) {
        const std::size_t i = spread_index(probe, first.size() - 1);
        levels.insert(levels.end(), {first[i], last[i]});
        noise.push_back((last[i + 1] - first[i + 1]) - (last[i] - first[i]));
    }
    const double contrast = quantile(levels, 0.9) - quantile(levels, 0.1);
    const auto limit = static_cast<float>(
        std::max({least_change, contrast / 2, 5.5 * robust_deviation(std::move(noise)) / std::sqrt(2.0)}));
    int changed = 0;
    for (std::size_t i = 0; i < first.size(); ++i) changed += std::abs(last[i] - first[i]) > limit ? 1 : 0;
    // Noise alone passes the limit in far fewer than one pixel of two hundred.
    return changed > (box.width + box.height) / 8 + static_cast<int>(box.pixels() / 200);
}

}  // namespace albedo::imaging
