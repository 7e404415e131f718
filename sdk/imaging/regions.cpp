#include "imaging/regions.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <opencv2/imgproc.hpp>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "imaging/blob.hpp"
#include "imaging/outline.hpp"
#include "imaging/shape.hpp"
#include "imaging/spectra.hpp"

namespace albedo::imaging {
namespace {

bool crosses_itself(const std::vector<Point>& polygon) {
    const auto corner = [&](std::size_t i) {
        return cv::Point2d(polygon[i % polygon.size()].x, polygon[i % polygon.size()].y);
    };
    const auto parts = [&](std::size_t side, std::size_t other) {
        const cv::Point2d along = corner(side + 1) - corner(side);
        return along.cross(corner(other) - corner(side)) * along.cross(corner(other + 1) - corner(side)) < 0;
    };
    for (std::size_t i = 0; i < polygon.size(); ++i)
        for (std::size_t j = 0; j < i; ++j)
            if (parts(i, j) && parts(j, i)) return true;
    return false;
}

}  // namespace

std::vector<Point> polygon_of(Region rectangle) {
    const Point low{rectangle.x - 0.5, rectangle.y - 0.5};
    const Point high{low.x + rectangle.width, low.y + rectangle.height};
    return {low, {high.x, low.y}, high, {low.x, high.y}};
}

std::vector<Seed> measure_polygons(const Image& image, const std::vector<std::vector<Point>>& polygons) {
    std::vector<Seed> seeds;
    std::vector<Pixels> pixels;
    for (const std::vector<Point>& polygon : polygons) {
        const std::size_t number = seeds.size() + 1;
        for (const Point point : polygon)
            if (!(point.x >= -0.5 && point.y >= -0.5 && point.x <= image.info.width &&
                  point.y <= image.info.height))
                fail(ErrorCode::usage,
                     "the corner {},{} of polygon {} does not lie within the {} x {} pixels of the image",
                     point.x, point.y, number, image.info.width, image.info.height);
        if (crosses_itself(polygon))
            fail(ErrorCode::usage, "polygon {} crosses itself; give its corners in order round it", number);
        if (pixels.emplace_back(polygon, image.frame()).count == 0)
            fail(ErrorCode::usage, "polygon {} holds no pixel; give three or more corners round some",
                 number);
        seeds.push_back(seed_within(polygon, image.scale()));
    }
    measure_spectra(image, pixels, seeds);
    return seeds;
}

std::vector<int> mask_colours(const Cube& mask, Region frame) {
    if (mask.info().width != frame.width || mask.info().height != frame.height)
        fail(ErrorCode::mismatch,
             "the mask has {} x {} pixels, and the image {} x {}; paint it at the image's size",
             mask.info().width, mask.info().height, frame.width, frame.height);
    if (mask.bands() != 1 && mask.bands() != 3)
        fail(ErrorCode::mismatch, "the mask has {} bands; save it as a grey or RGB PNG", mask.bands());
    const bool wide = mask.bands() == 3 && mask.info().saturation == 0xFFFF;
    const float most = mask.bands() == 1 ? 0xFFFFFF : wide ? 0xFFFF : 0xFF;
    std::vector<int> colours(frame.pixels());
    parallel_for(frame.height, [&](std::size_t y) {
        for (std::size_t band = 0; band < mask.bands(); ++band)
            for (int* colour = &colours[y * frame.width];
                 const float stored : mask.band(band).subspan(y * frame.width, frame.width)) {
                if (!(stored >= 0 && stored <= most) ||
                    stored != static_cast<float>(static_cast<int>(stored)))
                    fail(ErrorCode::mismatch,
                         "the mask holds {}, which is no colour; save it as a grey or RGB PNG", stored);
                *colour = *colour << 8 | (wide ? static_cast<int>(stored) / 257 : static_cast<int>(stored));
                ++colour;
            }
    });
    return colours;
}

std::vector<Seed> measure_mask(const Image& image, const Cube& mask) {
    // More would be a photo, or soft edges.
    constexpr std::size_t most_specks = 100;
    std::vector<int> colours = mask_colours(mask, image.frame());
    const cv::Mat1i plane(image.info.height, image.info.width, colours.data());
    std::map<int, cv::Rect> boxes;
    for (int y = 0; y < plane.rows; ++y)
        for (int x = 0; x < plane.cols; ++x)
            if (plane(y, x) != 0) boxes[plane(y, x)] |= cv::Rect(x, y, 1, 1);

    std::vector<Blob> blobs;
    std::size_t specks = 0;
    for (const auto& [colour, box] : boxes) {
        const cv::Mat1b painted = plane(box) == colour;
        specks += cv::countNonZero(painted);
        for (Blob& blob : blobs_of(painted, box.tl()))
            specks -= cv::countNonZero(blobs.emplace_back(std::move(blob)).mask());
        if (specks > most_specks)
            fail(ErrorCode::mismatch,
                 "the mask has many specks of a few pixels; paint it with a hard brush on black, and save it "
                 "as PNG");
    }
    std::ranges::sort(blobs, {}, [](const Blob& blob) { return std::pair(blob.box.y, blob.box.x); });

    std::vector<Seed> seeds;
    std::vector<Pixels> pixels;
    for (const Blob& blob : blobs) {
        const cv::Mat1b own = blob.mask();
        pixels.emplace_back(std::span(own[0], own.total()),
                            Region{blob.box.x, blob.box.y, blob.box.width, blob.box.height});
        seeds.push_back(seed_within(
            trace_outline(blob.filled(), blob.box.tl(), cv::Mat1f(own.size(), 0.0F), 0), image.scale()));
    }
    measure_spectra(image, pixels, seeds);
    return seeds;
}

}  // namespace albedo::imaging
