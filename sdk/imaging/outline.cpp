#include "imaging/outline.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <opencv2/imgproc.hpp>

#include "core/statistics.hpp"

namespace albedo::imaging {
namespace {

using Contour = std::vector<cv::Point>;

constexpr int edge_layers = 2;

cv::Mat1b filled(const Contour& contour, cv::Size size, cv::Point offset = {}) {
    cv::Mat1b mask(size, uchar{0});
    cv::fillPoly(mask, std::vector{contour}, 255, cv::LINE_8, 0, offset);
    return mask;
}

double typical(const cv::Mat1f& values, const cv::Mat1b& mask) {
    const int step = std::max(1, std::min(values.rows, values.cols) / 10);
    std::vector<double> sample;
    for (int y = 0; y < values.rows; y += step)
        for (int x = 0; x < values.cols; x += step)
            if (mask(y, x) != 0) sample.push_back(values(y, x));
    return median(std::move(sample));
}

/// For the outline only, an invalid pixel takes its valid neighbours' mean. With few of those it is
/// saturated.
void fill_invalid(cv::Mat1f& values, float saturated) {
    if (cv::checkRange(values)) return;
    const cv::Mat1f before = values.clone();
    for (int y = 0; y < values.rows; ++y)
        for (int x = 0; x < values.cols; ++x) {
            if (std::isfinite(before(y, x))) continue;
            std::vector<double> valid;
            for (const float value :
                 cv::Mat1f(before(cv::Rect(x - 1, y - 1, 3, 3) & cv::Rect({}, values.size()))))
                if (std::isfinite(value)) valid.push_back(value);
            values(y, x) = valid.size() >= 5 ? static_cast<float>(mean(valid)) : saturated;
        }
}

/// Walks along the cracks between the mask and its surroundings, and finds on each where `values` cross
/// `level`. `start` is the mask's first pixel in reading order, and the mask does not touch the border.
std::vector<cv::Point2f> crossings(const cv::Mat1f& values, const cv::Mat1b& mask, cv::Point start,
                                   float level) {
    std::vector<cv::Point2f> points;
    cv::Point pixel = start;
    cv::Point outward(0, -1);
    do {
        const float drop = values(pixel) - values(pixel + outward);
        const float share = drop > 0 ? std::clamp((values(pixel) - level) / drop, 0.0F, 1.0F) : 0.5F;
        points.push_back(cv::Point2f(pixel) + share * cv::Point2f(outward));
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

Seed measure(const std::vector<cv::Point2f>& points, cv::Point origin, double scale) {
    const cv::Moments moments = cv::moments(points);
    const double angle = std::atan2(2 * moments.mu11, moments.mu20 - moments.mu02) / 2;
    const auto extent = [&](double direction) {
        const cv::Point2d unit(std::cos(direction), std::sin(direction));
        const auto [least, most] =
            std::ranges::minmax(points, {}, [&](cv::Point2d point) { return unit.dot(point); });
        return unit.dot(most - least) * scale;
    };
    Seed seed{.centre = {origin.x + moments.m10 / moments.m00, origin.y + moments.m01 / moments.m00},
              .area = moments.m00 * scale * scale,
              .length = extent(angle),
              .width = extent(angle + CV_PI / 2)};
    seed.outline.reserve(points.size());
    for (const cv::Point2d point : points) seed.outline.push_back({origin.x + point.x, origin.y + point.y});
    return seed;
}

Pixels runs_of(const cv::Mat1b& mask, cv::Point origin) {
    std::vector<Region> runs;
    for (int y = 0; y < mask.rows; ++y) {
        const uchar* row = mask[y];
        for (const uchar* end = row; true;) {
            const uchar* begin = std::find(end, row + mask.cols, 255);
            end = std::find(begin, row + mask.cols, 0);
            if (begin == end) break;
            runs.push_back(
                {origin.x + static_cast<int>(begin - row), origin.y + y, static_cast<int>(end - begin), 1});
        }
    }
    return Pixels(std::move(runs));
}

/// A thin object gives up fewer layers, so that something is left.
Pixels inner_pixels(const cv::Mat1b& mask, cv::Point origin) {
    cv::Mat1b inner;
    for (int layers = edge_layers; layers > 0; --layers) {
        cv::erode(mask, inner, cv::Mat1b(2 * layers + 1, 2 * layers + 1, 1));
        if (cv::countNonZero(inner) > 0) return runs_of(inner, origin);
    }
    return runs_of(mask, origin);
}

}  // namespace

std::optional<Outlined> trace_outline(const Image& image, const Background& background,
                                      const Contour& rough) {
    const cv::Rect box = cv::boundingRect(rough) - cv::Point(1, 1) + cv::Size(2, 2);
    cv::Mat1f contrast(box.size());
    const std::span values(contrast[0], contrast.total());
    image.fill(background.band, {box.x, box.y, box.width, box.height}, values);
    for (float& value : values) value = std::abs(value - background.level);

    const cv::Mat1b own = filled(rough, box.size(), -box.tl());
    const auto half = static_cast<float>(std::fmax(typical(contrast, own) / 2, background.tolerance));
    fill_invalid(contrast, 2 * half);
    std::vector<Contour> contours;
    cv::findContours((contrast > half) & own, contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
    if (contours.empty()) return std::nullopt;
    const Contour& contour =
        *std::ranges::max_element(contours, {}, [](const Contour& each) { return cv::contourArea(each); });
    if (cv::contourArea(contour) == 0) return std::nullopt;

    const cv::Mat1b mask = filled(contour, box.size());
    const cv::Point start =
        std::ranges::min(contour, {}, [](cv::Point point) { return std::pair(point.y, point.x); });
    const double scale = image.info.mm_per_pixel > 0 ? image.info.mm_per_pixel : 1;
    return Outlined{measure(crossings(contrast, mask, start, half), box.tl(), scale),
                    inner_pixels(mask, box.tl())};
}

}  // namespace albedo::imaging
