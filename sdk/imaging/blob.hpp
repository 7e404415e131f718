#pragma once

#include <vector>

#include <opencv2/core.hpp>

namespace albedo::imaging {

using Contour = std::vector<cv::Point>;

/// A connected set of pixels.
struct Blob {
    /// The box has this many clear pixels all round.
    static constexpr int margin = 2;

    std::vector<Contour> contours;  ///< As `blobs_of` traces them: the outer one, then those of holes.
    cv::Rect box{};

    const Contour& outer() const { return contours.front(); }

    /// Each covers the box, and is 255 on the blob.
    cv::Mat1b mask() const;
    cv::Mat1b filled() const;

    /// Without its holes, and to the middle of its outermost pixels.
    double area() const;

    /// Its area over that of its convex hull.
    double solidity() const;

    /// 1 for an ellipse, and less for any other outer edge.
    double roundness() const;

    /// That of a disc with the same ratio of area to perimeter: between half and all of a seed's width.
    double radius() const;
};

/// Those of a few pixels are left out. `origin` is where the mask's first pixel lies.
std::vector<Blob> blobs_of(const cv::Mat1b& mask, cv::Point origin = {});

/// Covers the box, and is 255 within a polygon of any sides.
cv::Mat1b polygon_mask(const Contour& polygon, cv::Rect box);

/// With all pixels within `distance` of it. A negative distance takes them away.
cv::Mat1b grown(const cv::Mat1b& mask, double distance);

}  // namespace albedo::imaging
