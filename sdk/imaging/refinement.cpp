#include "imaging/refinement.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include <opencv2/imgproc.hpp>

#include "core/statistics.hpp"
#include "imaging/clumps.hpp"
#include "imaging/outline.hpp"
#include "imaging/shape.hpp"

namespace albedo::imaging {
namespace {

/// For the outline only, an invalid pixel takes its valid neighbours' mean. With few of those it is
/// saturated.
void fill_invalid(cv::Mat1f& values, float saturated) {
    if (std::isfinite(cv::sum(values)[0])) return;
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

std::vector<double> sample_of(const cv::Mat1f& values, const cv::Mat1b& mask) {
    const int step = std::clamp(std::min(values.rows, values.cols) / 10, 1, 8);
    std::vector<double> sample;
    for (int y = 0; y < values.rows; y += step)
        for (int x = 0; x < values.cols; x += step)
            if (mask(y, x) != 0) sample.push_back(std::abs(values(y, x)));
    return sample;
}

/// The wall of a dish, or a line drawn round the seeds, goes. What touches it stays.
std::vector<Blob> without_frame(const Blob& blob) {
    if (cv::contourArea(blob.outer()) < 5 * blob.area() || blob.solidity() < 0.9) return {blob};
    const double thickness = blob.radius() + 1;
    const cv::Mat1b mask = blob.mask();
    return blobs_of(mask & grown(grown(mask, -thickness), 1.5 * thickness), blob.box.tl());
}

struct Part {
    Blob blob = Blob();
    float level = 0;  ///< Its edge lies at half of this contrast.
    bool touching = false;

    double area() const { return cv::contourArea(blob.outer()); }

    /// Convex, or with the one bay of a kidney.
    bool looks_whole() const { return blob.solidity() > (count_bays(blob) > 1 ? 0.93 : 0.78); }

    cv::Point2d centre() const {
        const cv::Moments moments = cv::moments(blob.outer());
        return {moments.m10 / moments.m00, moments.m01 / moments.m00};
    }
};

class Refiner {
public:
    Refiner(const Background& background, const Blob& rough)
        : background_(background),
          origin_(rough.box.tl()),
          contrast_(background.contrast(rough.box)),
          rough_(rough.mask()),
          level_(level_of(contrast_, rough_)) {
        fill_invalid(contrast_, level_);
        strong_ = (contrast_ > level_ / 2) & rough_;
        contrast_ = cv::abs(contrast_);
        parts_ = parts_of(strong_, level_);
        if (parts_.size() > 1)
            for (Part& part : parts_) settle(part, 0.85);
        // The blur of an edge alone leaves less than a layer of pixels.
        if (cv::countNonZero(rough_) - cv::countNonZero(strong_) > 0.8 * cv::arcLength(rough.outer(), true))
            consult_fainter_parts();
    }

    std::vector<Object> objects(double scale) const {
        std::vector<Object> found;
        for (const auto& [blob, level, touching] : parts_) {
            // A smudge or a shadow on its own is both faint and soft.
            if (level < 0.4F * background_.typical() && !is_sharp(blob, level, 0.5)) continue;
            const cv::Mat1b filled = blob.filled();
            found.push_back(
                {seed_within(trace_outline(filled, blob.box.tl(), over(contrast_, blob), level / 2), scale),
                 inner_pixels(filled, blob.box.tl()), blob});
            found.back().seed.touching = touching;
        }
        return found;
    }

private:
    template <class Value>
    cv::Mat_<Value> over(const cv::Mat_<Value>& plane, const Blob& blob) const {
        return plane(blob.box - origin_);
    }

    /// The contrast of the object itself, however much of the mask is its shadow.
    float level_of(const cv::Mat1f& values, const cv::Mat1b& mask) const {
        std::vector<double> sample = sample_of(values, mask);
        const double highest = quantile(sample, 0.98);
        const double least =
            (background_.typical() > 0 ? std::fmin(highest, background_.typical()) : highest) / 2;
        std::erase_if(sample, [&](double value) { return value < least; });
        return static_cast<float>(std::fmax(median(std::move(sample)), 2 * background_.tolerance()));
    }

    std::vector<Part> parts_of(const cv::Mat1b& mask, float level) const {
        std::vector<Part> parts;
        for (const Blob& whole : blobs_of(mask, origin_))
            for (const Blob& blob : without_frame(whole)) {
                const std::vector<Blob> pieces = count_bays(blob) > 0
                                                     ? split_clump(blob, over(contrast_, blob) / level)
                                                     : std::vector{blob};
                for (const Blob& piece : pieces) parts.push_back({piece, level, pieces.size() > 1});
            }
        return parts;
    }

    /// Whether the contrast falls from `level` to nothing within a few pixels, or within `share` of the
    /// radius.
    bool is_sharp(const Blob& blob, float level, double share) const {
        std::vector<double> slopes;
        for (const cv::Point point : blob.outer()) {
            const auto at = [&](int x, int y) { return contrast_(point - origin_ + cv::Point(x, y)); };
            slopes.push_back(std::hypot(at(1, 0) - at(-1, 0), at(0, 1) - at(0, -1)) / 2);
        }
        return level < median(std::move(slopes)) * std::max(3.5, share * blob.radius());
    }

    /// Redraws a part where it has half of its own contrast, if that keeps `share` of it.
    void settle(Part& part, double share) const {
        const cv::Mat1f contrast = over(contrast_, part.blob);
        const cv::Mat1b own = part.blob.filled();
        const float level = level_of(contrast, own);
        cv::Mat1b zone;
        cv::dilate(own, zone, {});
        zone = own | (zone & over(rough_, part.blob) & (contrast <= part.level / 2));
        for (Blob& redrawn : blobs_of((contrast > level / 2) & zone, part.blob.box.tl()))
            if (cv::contourArea(redrawn.outer()) > share * part.area() &&
                redrawn.solidity() > part.blob.solidity() - 0.02) {
                part = {std::move(redrawn), level, part.touching};
                return;
            }
    }

    /// What lies below half of the contrast may be a shadow, a faint seed, or the faint part of a mottled
    /// one. The shapes at a lower level tell which.
    void consult_fainter_parts() {
        cv::Mat1b rest;
        cv::erode(rough_ & ~strong_, rest, {});
        if (cv::countNonZero(rest) * 25 <= cv::countNonZero(strong_)) return;
        const auto level = static_cast<float>(
            std::fmax(quantile(sample_of(contrast_, rest), 0.3), 2 * background_.tolerance()));
        for (Part& wider : parts_of((contrast_ > level / 2) & rough_, level)) {
            const auto held = std::ranges::partition(parts_, [&](const Part& part) {
                return (part.blob.box & wider.blob.box).empty() ||
                       cv::pointPolygonTest(wider.blob.outer(), part.centre(), false) < 0;
            });
            if (!improves_on(wider, held)) continue;
            parts_.erase(held.begin(), held.end());
            settle(wider, 0.7);
            parts_.push_back(std::move(wider));
        }
    }

    /// `held` are the parts whose centres lie within the wider one.
    bool improves_on(const Part& wider, std::span<const Part> held) const {
        double area = 0;
        double whole_area = 0;
        for (const Part& part : held) {
            area += part.area();
            if (part.area() > 0.25 * wider.area() && part.looks_whole()) whole_area += part.area();
        }
        const int strong = cv::countNonZero(over(strong_, wider.blob) & wider.blob.filled());
        if (wider.blob.solidity() < 0.88 || area > wider.area() || strong > 1.1 * area + 0.15 * wider.area())
            return false;
        // A seed is rounder than either of its halves, while a shadow only spoils a seed's shape.
        const double roundness = wider.blob.roundness();
        if (whole_area > 0.85 * area)
            return roundness > 0.985 && std::ranges::all_of(held, [&](const Part& part) {
                       return part.blob.roundness() < roundness - 0.015;
                   });
        if (area > 0.2 * wider.area()) return true;
        return roundness > (is_sharp(wider.blob, wider.level, 0.35) ? 0.92 : 0.97);
    }

    const Background& background_;
    cv::Point origin_;
    cv::Mat1f contrast_;
    cv::Mat1b rough_;
    float level_;
    cv::Mat1b strong_;
    std::vector<Part> parts_;
};

}  // namespace

std::vector<Object> refine(const Background& background, const Blob& rough, double scale) {
    return Refiner(background, rough).objects(scale);
}

}  // namespace albedo::imaging
