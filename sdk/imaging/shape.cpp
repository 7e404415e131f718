#include "imaging/shape.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <opencv2/imgproc.hpp>

namespace albedo::imaging {
namespace {

struct Span {
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
};

Span span_along(const std::vector<cv::Point2f>& points, cv::Point2d centre, cv::Point2d direction) {
    Span span;
    for (const cv::Point2d point : points) {
        const double place = direction.dot(point - centre);
        span = {std::min(span.least, place), std::max(span.most, place)};
    }
    return span;
}

}  // namespace

double ellipse_compactness(const cv::Moments& m) {
    return m.m00 * m.m00 / (4 * std::numbers::pi * std::sqrt(m.mu20 * m.mu02 - m.mu11 * m.mu11));
}

Seed seed_within(std::vector<Point> outline, double scale) {
    const Point origin = outline.front();
    std::vector<cv::Point2f> points(outline.size());
    std::ranges::transform(outline, points.begin(),
                           [&](Point point) { return cv::Point2d(point.x - origin.x, point.y - origin.y); });
    const cv::Moments m = cv::moments(points);
    const cv::Point2d centre(m.m10 / m.m00, m.m01 / m.m00);
    const double angle = std::atan2(2 * m.mu11, m.mu20 - m.mu02) / 2;
    const double c = std::cos(angle);
    const double s = std::sin(angle);
    const double variance = (c * c * m.mu20 + 2 * c * s * m.mu11 + s * s * m.mu02) / m.m00;
    const double third =
        (c * c * c * m.mu30 + 3 * c * c * s * m.mu21 + 3 * c * s * s * m.mu12 + s * s * s * m.mu03) / m.m00;

    // From the pointed end, which is the long tail of the area's distribution, to the blunt one.
    const cv::Point2d axis = cv::Point2d(c, s) * (third > 0 ? -1 : 1);
    const Span along = span_along(points, centre, axis);
    const Span across = span_along(points, centre, {-s, c});
    const double length = along.most - along.least;
    const double mean = -along.least / length;
    const double beta_sum = mean * (1 - mean) * length * length / variance - 1;
    return {.centre = {origin.x + centre.x, origin.y + centre.y},
            .outline = std::move(outline),
            .area = m.m00 * scale * scale,
            .length = length * scale,
            .width = (across.most - across.least) * scale,
            .shape = {.compactness_circle = 4 * m.m00 / (std::numbers::pi * length * length),
                      .compactness_ellipse = ellipse_compactness(m),
                      .beta_a = mean * beta_sum,
                      .beta_b = (1 - mean) * beta_sum,
                      .vertical_skewness = -std::abs(third) / std::pow(variance, 1.5),
                      .vertical_orientation = axis.y}};
}

}  // namespace albedo::imaging
