#pragma once

#include <cstddef>
#include <vector>

#include <opencv2/core.hpp>

#include "imaging/image.hpp"

namespace albedo::imaging {

/// The plain but unevenly lit surface that seeds lie on, and how far each pixel is from it.
class Background {
public:
    /// `sheet` covers the region, and is 0 where the surface is not. Without it the region's rim shows the
    /// surface.
    Background(const Image& image, Region region, const cv::Mat1b& sheet = {});

    /// A change of brightness counts for less than one of colour, since shadows cause it too. NaN where a
    /// pixel is invalid, and 0 outside the region. Among bright objects, what is merely darker is negative.
    cv::Mat1f contrast(cv::Rect box) const;

    /// A pixel with more contrast than this may be part of an object.
    float tolerance() const { return tolerance_; }

    /// The contrast of most objects, or 0 if the survey met none.
    float typical() const { return typical_; }

private:
    cv::Mat3f survey(const cv::Mat1b& sheet) const;
    float weigh(const cv::Vec3f& departure) const;

    Image image_;
    cv::Rect region_;
    std::vector<std::size_t> bands_;
    std::vector<cv::Mat1f> surface_;  ///< For each band, the surveyed rows at their full width.
    cv::Vec3f shade_;                 ///< The direction in which more light moves the surface.
    bool objects_are_bright_ = false;
    float tolerance_ = 0;
    float typical_ = 0;
};

}  // namespace albedo::imaging
