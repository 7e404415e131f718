#include "imaging/objects.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <opencv2/imgproc.hpp>

#include "core/parallel.hpp"
#include "imaging/background.hpp"
#include "imaging/refinement.hpp"

namespace albedo::imaging {
namespace {

/// Every pixel of a region that may be part of an object.
class RoughMask {
public:
    RoughMask(const Background& background, Region region, const cv::Mat1b& sheet)
        : origin_(region.x - 1, region.y - 1), marks_(region.height + 2, region.width + 2) {
        const std::vector<Region> pieces = strips(region, 56);
        parallel_for(pieces.size(), [&](std::size_t index) {
            const cv::Rect piece(region.x, pieces[index].y, region.width, pieces[index].height);
            const cv::Mat1f contrast = background.contrast(piece);
            for (int y = 0; y < piece.height; ++y)
                std::transform(contrast[y], contrast[y] + piece.width, &marks_(piece.y + y - origin_.y, 1),
                               [limit = background.tolerance()](float value) -> uchar {
                                   return (std::abs(value) <= limit ? 0 : object) +
                                          (std::isnan(value) ? invalid - object : 0);
                               });
        });
        if (!sheet.empty()) marks_(cv::Rect({1, 1}, sheet.size())).setTo(invalid, sheet == 0);
        cv::rectangle(marks_, cv::Rect({}, marks_.size()), invalid);
        clear_outside();
    }

    std::vector<Blob> blobs() const { return blobs_of(marks_, origin_); }

    bool borders_outside(const std::vector<Point>& outline) const {
        return std::ranges::any_of(outline, [&](Point point) {
            return is_outside({cvFloor(point.x), cvFloor(point.y)}) ||
                   is_outside({cvCeil(point.x), cvCeil(point.y)});
        });
    }

private:
    /// Invalid pixels count as objects, so that a saturated seed is found and reported.
    static constexpr uchar object = 1;
    static constexpr uchar invalid = 2;

    bool is_outside(cv::Point pixel) const { return outside_(pixel - origin_ + cv::Point(1, 1)) != 0; }

    /// Invalid pixels that reach the border, as undistortion leaves them, belong to what lies beyond it.
    void clear_outside() {
        outside_ = cv::Mat1b(marks_.size() + cv::Size(2, 2), uchar{0});
        cv::floodFill(marks_, outside_, {0, 0}, 0);
    }

    cv::Point origin_;
    cv::Mat1b marks_;
    cv::Mat1b outside_;  ///< With one more pixel all round.
};

}  // namespace

std::vector<Object> find_objects(const Image& image, Region region, const cv::Mat1b& sheet) {
    const Background background(image, region, sheet);
    const RoughMask rough(background, region, sheet);
    const std::vector<Blob> blobs = rough.blobs();
    std::vector<std::vector<Object>> found(blobs.size());
    parallel_for(blobs.size(), [&](std::size_t index) {
        found[index] = refine(background, blobs[index], image.scale());
        for (Object& object : found[index]) object.cut = rough.borders_outside(object.seed.outline);
    });
    std::vector<Object> all;
    for (auto& some : found) std::ranges::move(some, std::back_inserter(all));
    return all;
}

}  // namespace albedo::imaging
