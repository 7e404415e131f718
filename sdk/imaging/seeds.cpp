#include "imaging/seeds.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <opencv2/imgproc.hpp>

#include "core/parallel.hpp"
#include "imaging/outline.hpp"

namespace albedo::imaging {
namespace {

using Contour = std::vector<cv::Point>;

/// Anything smaller is dust or a defect of the sensor.
constexpr double least_area_px = 20;

/// Invalid pixels count as objects, so that a saturated seed is found and reported.
cv::Mat1b object_mask(const Image& image, const Background& background, Region region) {
    cv::Mat1b mask(region.height, region.width);
    const std::vector<Region> pieces = strips(region, 56);
    parallel_for(pieces.size(), [&](std::size_t index) {
        const std::vector<float> values = image.read(background.band, pieces[index]);
        std::ranges::transform(values, mask[pieces[index].y - region.y], [=](float value) -> uchar {
            return std::abs(value - background.level) <= background.tolerance ? 0 : 1;
        });
    });
    return mask;
}

/// An object may lie in a hole of another: an invalid rim, or the wall of a dish.
std::vector<Contour> outer_contours(const cv::Mat1b& mask, Region region) {
    std::vector<Contour> contours;
    cv::findContours(mask, contours, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE, {region.x, region.y});
    // OpenCV runs round holes the other way.
    std::erase_if(contours,
                  [](const Contour& contour) { return -cv::contourArea(contour, true) < least_area_px; });
    return contours;
}

/// Row by row, where a row ends with the first seed that lies wholly below the centre of the row's highest
/// one.
void sort_for_reading(std::vector<Outlined>& found) {
    std::ranges::sort(found, {}, [](const Outlined& each) { return each.seed.centre.y; });
    for (auto first = found.begin(); first != found.end();) {
        const auto end = std::find_if(first + 1, found.end(), [&](const Outlined& each) {
            return each.inside.box.y > first->seed.centre.y + 2;
        });
        std::ranges::sort(first, end, {}, [](const Outlined& each) { return each.seed.centre.x; });
        first = end;
    }
}

}  // namespace

FoundSeeds find_seeds(const Image& image, Region region) {
    image.check(region);
    const Background background = find_background(image, region);
    std::vector<Contour> contours = outer_contours(object_mask(image, background, region), region);
    const cv::Rect clear(region.x + 1, region.y + 1, region.width - 2, region.height - 2);
    FoundSeeds result;
    result.edge = std::erase_if(contours, [&](const Contour& contour) {
        const cv::Rect box = cv::boundingRect(contour);
        return (box & clear) != box;
    });

    std::vector<std::optional<Outlined>> traced(contours.size());
    parallel_for(contours.size(), [&](std::size_t index) {
        traced[index] = trace_outline(image, background, contours[index]);
    });
    std::vector<Outlined> found;
    for (auto& each : traced)
        if (each) found.push_back(std::move(*each));
    sort_for_reading(found);

    std::vector<Pixels> pixels;
    for (Outlined& each : found) {
        result.seeds.push_back(std::move(each.seed));
        pixels.push_back(std::move(each.inside));
    }
    measure_spectra(image, pixels, result.seeds);
    return result;
}

}  // namespace albedo::imaging
