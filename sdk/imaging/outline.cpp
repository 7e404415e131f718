#include "imaging/outline.hpp"

#include <algorithm>
#include <utility>

#include <opencv2/imgproc.hpp>

namespace albedo::imaging {

std::vector<Point> trace_outline(const Blob& blob, const cv::Mat1f& values, float level) {
    const cv::Mat1b mask = blob.filled();
    const cv::Point start =
        std::ranges::min(blob.outer(), {}, [](cv::Point point) { return std::pair(point.y, point.x); }) -
        blob.box.tl();
    // It walks along the cracks between the mask and its surroundings.
    std::vector<Point> points;
    cv::Point pixel = start;
    cv::Point outward(0, -1);
    do {
        const float inner = values(pixel);
        const float outer = values(pixel + outward);
        const double share = inner > level && outer <= level
                                 ? std::clamp((inner - level) / (inner - outer), 0.001F, 0.999F)
                                 : 0.5;
        points.push_back(
            {blob.box.x + pixel.x + share * outward.x, blob.box.y + pixel.y + share * outward.y});
        const cv::Point ahead(-outward.y, outward.x);
        if (mask(pixel + ahead + outward) != 0) {
            pixel += ahead + outward;
            outward = -ahead;
        } else if (mask(pixel + ahead) != 0) {
            pixel += ahead;
        } else {
            outward = ahead;
        }
    } while (pixel != start || outward != cv::Point(0, -1));
    return points;
}

Pixels inner_pixels(const Blob& blob) {
    constexpr int edge_layers = 2;
    const cv::Mat1b mask = blob.filled();
    cv::Mat1b inner;
    for (int layers = edge_layers; true; --layers) {
        cv::erode(mask, inner, cv::Mat1b(2 * layers + 1, 2 * layers + 1, 1));
        Pixels pixels({inner[0], inner.total()}, {blob.box.x, blob.box.y, blob.box.width, blob.box.height});
        if (pixels.count > 0) return pixels;
    }
}

}  // namespace albedo::imaging
