#include "imaging/blob.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <opencv2/imgproc.hpp>

#include "imaging/shape.hpp"

namespace albedo::imaging {

// Seeds are already worked on in parallel, and OpenCV's own threads would only compete with ours.
[[maybe_unused]] static const bool serial_opencv = (cv::setNumThreads(0), true);
namespace {

/// Anything smaller has no shape, and may be a defect of the sensor.
constexpr double least_area_px = 8;

/// As `cv::fillPoly`, but several times faster, since a traced contour runs only straight or diagonally.
cv::Mat1b painted(std::span<const Contour> contours, cv::Rect box) {
    cv::Mat1b mask(box.size(), uchar{0});
    const auto each_step = [&](auto visit) {
        for (const Contour& contour : contours)
            for (cv::Point at = contour.back() - box.tl(); const cv::Point corner : contour) {
                const cv::Point way = corner - box.tl() - at;
                const cv::Point step(std::clamp(way.x, -1, 1), std::clamp(way.y, -1, 1));
                for (int left = std::max(std::abs(way.x), std::abs(way.y)); left > 0; --left, at += step)
                    visit(at, at + step);
            }
    };
    // A pixel is inside if an odd number of steps pass above it.
    each_step([&](cv::Point from, cv::Point to) {
        if (from.x != to.x) mask(from.x < to.x ? from : to) ^= 255;
    });
    for (int y = 1; y < mask.rows; ++y)
        std::transform(mask[y], mask[y] + mask.cols, mask[y - 1], mask[y], std::bit_xor<uchar>());
    each_step([&](cv::Point from, cv::Point /*to*/) { mask(from) = 255; });
    return mask;
}

}  // namespace

cv::Mat1b Blob::mask() const {
    return painted(contours, box);
}

cv::Mat1b Blob::filled() const {
    return painted(std::span(contours).first(1), box);
}

double Blob::area() const {
    // OpenCV runs round holes the other way.
    double sum = 0;
    for (const Contour& contour : contours) sum += cv::contourArea(contour, true);
    return std::abs(sum);
}

double Blob::solidity() const {
    Contour hull;
    cv::convexHull(outer(), hull);
    return cv::contourArea(outer()) / cv::contourArea(hull);
}

double Blob::roundness() const {
    return ellipse_compactness(cv::moments(outer()));
}

double Blob::radius() const {
    double perimeter = 0;
    for (const Contour& contour : contours) perimeter += cv::arcLength(contour, true);
    return 2 * area() / perimeter + 0.5;
}

std::vector<Blob> blobs_of(const cv::Mat1b& mask, cv::Point origin) {
    std::vector<Contour> contours;
    std::vector<cv::Vec4i> links;  // To the next, the previous, the first child and the parent.
    cv::findContours(mask, contours, links, cv::RETR_CCOMP, cv::CHAIN_APPROX_SIMPLE, origin);
    std::vector<Blob> blobs;
    for (std::size_t index = 0; index < contours.size(); ++index) {
        if (links[index][3] >= 0 || cv::contourArea(contours[index]) < least_area_px) continue;
        Blob& blob = blobs.emplace_back();
        blob.box = cv::boundingRect(contours[index]) - cv::Point(Blob::margin, Blob::margin) +
                   cv::Size(2 * Blob::margin, 2 * Blob::margin);
        blob.contours.push_back(std::move(contours[index]));
        for (int hole = links[index][2]; hole >= 0; hole = links[hole][0])
            blob.contours.push_back(contours[hole]);
    }
    return blobs;
}

cv::Mat1b polygon_mask(const Contour& polygon, cv::Rect box) {
    cv::Mat1b mask(box.size(), uchar{0});
    cv::fillPoly(mask, std::vector{polygon}, 255, cv::LINE_8, 0, -box.tl());
    return mask;
}

cv::Mat1b grown(const cv::Mat1b& mask, double distance) {
    cv::Mat1f away;
    cv::distanceTransform(distance < 0 ? mask : cv::Mat1b(mask == 0), away, cv::DIST_L2, cv::DIST_MASK_5);
    return distance < 0 ? away > -distance : away <= distance;
}

}  // namespace albedo::imaging
