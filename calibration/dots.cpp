#include "calibration/dots.hpp"

#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>

#include "core/statistics.hpp"

namespace albedo::calibration {
namespace {

constexpr double least_contrast = 0.1;
constexpr int least_area = 9;

/// Takes in the blurred rim of a dot.
constexpr int rim = 2;

struct Levels {
    double plate;
    double dot;
};

Levels levels(std::span<const float> image) {
    std::vector<double> values;
    for (std::size_t i = 0; i < image.size(); i += image.size() / 50'000 * 2 + 1) values.push_back(image[i]);
    const double plate = median(values);
    const double darkest = quantile(values, 0.005);
    const double brightest = quantile(values, 0.995);
    return {plate, plate - darkest > brightest - plate ? darkest : brightest};
}

/// NaN if the box holds an invalid pixel. The ends of the range are cut off, so that noise has no weight.
Point centroid(const cv::Mat1f& cover, cv::Rect box) {
    Point sum;
    double total = 0;
    for (int y = box.y; y < box.br().y; ++y)
        for (int x = box.x; x < box.br().x; ++x) {
            const double weight = std::clamp(cover(y, x), 0.08F, 0.92F) - 0.08F;
            sum = {sum.x + weight * x, sum.y + weight * y};
            total += weight;
        }
    return {sum.x / total, sum.y / total};
}

}  // namespace

std::vector<Point> find_dots(std::span<const float> image, int width, int height) {
    const auto [plate, dot] = levels(image);
    if (!(std::abs(dot - plate) > least_contrast)) return {};
    cv::Mat1f cover;
    cv::Mat1f(height, width, const_cast<float*>(image.data()))
        .convertTo(cover, CV_32F, 1 / (dot - plate), -plate / (dot - plate));

    std::vector<std::vector<cv::Point>> outlines;
    cv::findContours(cover > 0.5, outlines, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
    std::vector<cv::Rect> boxes;
    std::vector<double> areas;
    for (const auto& outline : outlines)
        if (const cv::Rect box = cv::boundingRect(outline); box.area() >= least_area) {
            boxes.push_back(box);
            areas.push_back(box.area());
        }

    const double usual_area = median(areas);
    std::vector<Point> dots;
    for (const cv::Rect& box : boxes) {
        const cv::Rect wider = box - cv::Point(rim, rim) + cv::Size(2 * rim, 2 * rim);
        if (box.area() < usual_area / 2 || box.area() > usual_area * 2 ||
            (wider & cv::Rect(0, 0, width, height)) != wider)
            continue;
        if (const Point centre = centroid(cover, wider); !std::isnan(centre.x)) dots.push_back(centre);
    }
    return dots;
}

}  // namespace albedo::calibration
