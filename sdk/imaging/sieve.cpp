#include "imaging/sieve.hpp"

#include <algorithm>

#include <opencv2/imgproc.hpp>

namespace albedo::imaging {
namespace {

/// Anything longer may be a weed's seed, however large the others are.
constexpr double longest_dust_mm = 1;

bool is_rectangular(const Object& object) {
    // A rectangle has 0.955, and most seeds are spared the search below.
    if (object.seed.shape.compactness_ellipse > 0.975) return false;
    const cv::Size2f box = cv::minAreaRect(object.blob.outer()).size;
    return std::min(box.width, box.height) > 10 && cv::contourArea(object.blob.outer()) > 0.93 * box.area();
}

/// Whether it is as smooth and as round-ended as most seeds are.
bool is_seed_shaped(const Object& object) {
    return object.seed.shape.compactness_ellipse > 0.85 && !is_rectangular(object);
}

/// The object whose like, within half and twice its area, cover most. A few alone count for less, since
/// they may be a coin or a card.
const Seed& typical_of(const std::vector<Object>& objects) {
    std::vector<const Object*> sorted(objects.size());
    std::ranges::transform(objects, sorted.begin(), [](const Object& object) { return &object; });
    const auto area = [](const Object* object) { return object->seed.area; };
    std::ranges::sort(sorted, {}, area);
    std::vector<double> covered{0};
    for (const Object* object : sorted)
        covered.push_back(covered.back() +
                          area(object) * (is_seed_shaped(*object) && object->blob.area() > 30 ? 1 : 0.1));

    const Object* best = sorted.back();
    double best_score = 0;
    for (const Object* object : sorted) {
        const auto first = std::ranges::lower_bound(sorted, area(object) / 2, {}, area) - sorted.begin();
        const auto end = std::ranges::upper_bound(sorted, area(object) * 2, {}, area) - sorted.begin();
        const auto count = static_cast<double>(end - first);
        if (const double score = (covered[end] - covered[first]) * std::min(count * count / 25, 1.0);
            score > best_score) {
            best = sorted[(first + end) / 2];
            best_score = score;
        }
    }
    return best->seed;
}

}  // namespace

std::vector<Object> sieve(std::vector<Object>& objects, const SeedOptions& options, bool sizes_in_mm) {
    if (objects.empty()) return {};
    const Seed typical = typical_of(objects);
    std::vector<Object> rejected;
    const auto reject = [&](auto is_no_seed) {
        const auto rest = std::ranges::stable_partition(objects, std::not_fn(is_no_seed));
        std::ranges::move(rest, std::back_inserter(rejected));
        objects.erase(rest.begin(), rest.end());
    };
    reject([&](const Object& object) {
        const Seed& seed = object.seed;
        if (options.min_length > 0) return seed.length < options.min_length;
        const bool fibre =
            seed.area / seed.length < std::min(0.25 * typical.area / typical.length, seed.length / 12);
        return fibre || (seed.area < typical.area / 8 && (!sizes_in_mm || seed.length < longest_dust_mm));
    });

    // What shows through a hole in an object is part of it.
    std::vector<Blob> hollow;
    for (const Object& object : objects)
        if (object.blob.contours.size() > 1 && is_seed_shaped(object)) hollow.push_back(object.blob);
    reject([&](const Object& object) {
        return std::ranges::any_of(hollow, [&](const Blob& other) {
            return other.box != object.blob.box && (other.box & object.blob.box) == object.blob.box &&
                   other.box.area() < 30 * object.blob.box.area() &&
                   cv::pointPolygonTest(other.outer(), object.blob.outer().front(), false) > 0;
        });
    });
    reject([&](const Object& object) {
        if (options.max_length > 0) return !object.cut && object.seed.length > options.max_length;
        // A card, a scale bar, a heap, or in a photo a coin.
        const double size = object.seed.area / typical.area;
        return !object.cut && ((size > 1.5 && is_rectangular(object)) ||
                               (size > 5 && !is_seed_shaped(object)) || (size > 12 && !sizes_in_mm));
    });
    return rejected;
}

}  // namespace albedo::imaging
