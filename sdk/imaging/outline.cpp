#include "imaging/outline.hpp"

#include <algorithm>

#include <opencv2/imgproc.hpp>

namespace albedo::imaging {

std::vector<Point> trace_outline(const cv::Mat1b& mask, cv::Point origin, const cv::Mat1f& values,
                                 float level) {
    const auto first = static_cast<int>(std::find(mask.datastart, mask.dataend, 255) - mask.datastart);
    const cv::Point start(first % mask.cols, first / mask.cols);
    // It walks along the cracks between the mask and its surroundings.
    std::vector<Point> points;
    points.reserve(std::size_t{2} * (mask.rows + mask.cols));
    cv::Point pixel = start;
    cv::Point outward(0, -1);
    do {
        const float inner = values(pixel);
        const float outer = values(pixel + outward);
        const double share = inner > level && outer <= level
                                 ? std::clamp((inner - level) / (inner - outer), 0.001F, 0.999F)
                                 : 0.5;
        points.push_back({origin.x + pixel.x + share * outward.x, origin.y + pixel.y + share * outward.y});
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

Pixels inner_pixels(const cv::Mat1b& mask, cv::Point origin) {
    constexpr int edge_layers = 2;
    cv::Mat1b inner;
    for (int layers = edge_layers; true; --layers) {
        cv::erode(mask, inner, cv::Mat1b(2 * layers + 1, 2 * layers + 1, 1));
        Pixels pixels({inner[0], inner.total()}, {origin.x, origin.y, mask.cols, mask.rows});
        if (pixels.count > 0) return pixels;
    }
}

}  // namespace albedo::imaging
