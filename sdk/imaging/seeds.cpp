#include "imaging/seeds.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include <opencv2/imgproc.hpp>

#include "core/fail.hpp"
#include "imaging/sieve.hpp"
#include "imaging/spectra.hpp"

namespace albedo::imaging {
namespace {

/// Row by row, where a row ends with the first seed that lies wholly below the centre of the row's highest
/// one.
void sort_for_reading(std::vector<Object>& found) {
    std::ranges::sort(found, {}, [](const Object& each) { return each.seed.centre.y; });
    for (auto first = found.begin(); first != found.end();) {
        const auto end = std::find_if(first + 1, found.end(), [&](const Object& each) {
            return each.inside.box.y > first->seed.centre.y + 2;
        });
        std::ranges::sort(first, end, {}, [](const Object& each) { return each.seed.centre.x; });
        first = end;
    }
}

/// If the rim shows a table, the sheet or the dish on it is one large object, and the seeds lie on that.
std::optional<std::vector<Object>> objects_on_sheet(const Image& image, Region region,
                                                    const std::vector<Object>& objects) {
    const auto largest =
        std::ranges::max_element(objects, {}, [](const Object& each) { return each.inside.count; });
    if (largest == objects.end() || largest->inside.count < region.pixels() / 5) return std::nullopt;
    const Blob& blob = largest->blob;
    Contour hull;
    cv::convexHull(blob.outer(), hull);
    const cv::Rect box = cv::boundingRect(hull);
    const cv::Mat1b sheet = grown(polygon_mask(hull, blob.box), -2 - box.width / 200.0)(box - blob.box.tl());
    std::vector<Object> found = find_objects(image, {box.x, box.y, box.width, box.height}, sheet);

    // Marks on one large seed are neither so regular nor so alike.
    std::vector<Object> seeds = found;
    sieve(seeds, {}, false);
    std::erase_if(seeds, [](const Object& each) { return each.cut; });
    const auto regular = std::ranges::count_if(seeds, [](const Object& each) {
        return each.seed.shape.compactness_ellipse > 0.94 && each.inside.count > 20;
    });
    if (regular < 3 || regular * 5 < std::ssize(seeds) * 4) return std::nullopt;
    return found;
}

void keep_close_up(std::vector<Object>& objects, Region region) {
    const auto largest =
        std::ranges::max_element(objects, {}, [](const Object& each) { return each.seed.area; });
    const cv::Point middle(region.x + region.width / 2, region.y + region.height / 2);
    if (largest != objects.end() && std::ranges::all_of(objects, &Object::cut) &&
        largest->blob.box.contains(middle))
        largest->cut = false;
}

}  // namespace

FoundSeeds find_seeds(const Image& image, const SeedOptions& options) {
    const Region region =
        options.region.width == 0 && options.region.height == 0 ? image.frame() : options.region;
    image.check(region);
    if (!(options.min_length >= 0 && (options.max_length == 0 || options.max_length > options.min_length)))
        fail(ErrorCode::usage, "no seed can be from {} to {} long; correct the size limits",
             options.min_length, options.max_length);
    std::vector<Object> objects = find_objects(image, region);
    if (auto on_sheet = objects_on_sheet(image, region, objects)) objects = std::move(*on_sheet);

    FoundSeeds result;
    for (Object& object : sieve(objects, options, image.info.mm_per_pixel > 0))
        result.left_out.rejected.push_back(std::move(object.seed.outline));
    if (options.close_up) keep_close_up(objects, region);
    for (Object& object : objects)
        if (object.cut) result.left_out.edge.push_back(std::move(object.seed.outline));
    std::erase_if(objects, [](const Object& object) { return object.cut; });
    sort_for_reading(objects);

    std::vector<Pixels> pixels;
    for (Object& object : objects) {
        result.seeds.push_back(std::move(object.seed));
        pixels.push_back(std::move(object.inside));
    }
    measure_spectra(image, pixels, result.seeds);
    return result;
}

}  // namespace albedo::imaging
