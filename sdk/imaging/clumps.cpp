#include "imaging/clumps.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include <opencv2/imgproc.hpp>

namespace albedo::imaging {
namespace {

/// Smaller seeds are magnified until they have this radius, unless that makes too many pixels.
constexpr double working_radius = 10;
constexpr double most_magnified_pixels = 4e6;

/// A disc about a point on a straight edge is half covered. About a notch it is covered by more than this.
constexpr double notch_cover = 0.58;

/// Where the edge lies deepest within the convex hull.
struct Bay {
    int index;  ///< Of the point in the contour.
    cv::Point2d point;
    double depth;
};

std::vector<Bay> bays_of(const Contour& contour, double least_depth) {
    std::vector<int> hull;
    cv::convexHull(contour, hull, false, false);
    std::ranges::sort(hull);
    const int size = static_cast<int>(contour.size());
    std::vector<Bay> bays;
    for (std::size_t side = 0; side < hull.size(); ++side) {
        const int from = hull[side];
        const int to = side + 1 < hull.size() ? hull[side + 1] : hull.front() + size;
        const cv::Point2d chord = contour[to % size] - contour[from];
        Bay deepest{-1, {}, least_depth};
        for (int i = from + 1; i < to; ++i) {
            const double depth = std::abs(chord.cross(contour[i % size] - contour[from])) / cv::norm(chord);
            if (depth > deepest.depth) deepest = {i % size, contour[i % size], depth};
            // Seeds in a row touch one side of the hull, with a bay between each two.
            if (deepest.index >= 0 && depth < 0.25 * deepest.depth && depth < 0.5 * least_depth)
                bays.push_back(std::exchange(deepest, Bay{-1, {}, least_depth}));
        }
        if (deepest.index >= 0) bays.push_back(deepest);
    }
    return bays;
}

template <class Visit>
void each_within(cv::Point2d centre, double radius, Visit visit) {
    for (int y = cvCeil(centre.y - radius); y <= cvFloor(centre.y + radius); ++y)
        for (int x = cvCeil(centre.x - radius); x <= cvFloor(centre.x + radius); ++x)
            if (const cv::Point2d off(x - centre.x, y - centre.y); off.dot(off) <= radius * radius)
                visit(cv::Point(x, y), off);
}

bool is_set(const cv::Mat1b& mask, cv::Point point) {
    return point.inside({{}, mask.size()}) && mask(point) != 0;
}

struct Corner {
    double cover;
    cv::Point2d inward;  ///< A unit vector.
};

Corner corner_at(const cv::Mat1b& mask, cv::Point2d point, double radius) {
    int all = 0;
    int covered = 0;
    cv::Point2d sum;
    each_within(point, std::max(radius, 3.0), [&](cv::Point pixel, cv::Point2d off) {
        ++all;
        if (!is_set(mask, pixel)) return;
        ++covered;
        sum += off;
    });
    return {1.0 * covered / all, sum / (cv::norm(sum) + 1e-9)};
}

/// Whether the edge has a notch on both sides of a neck, whose middle lies `depth` from it.
bool is_notched(const cv::Mat1b& mask, cv::Point middle, double depth, double radius) {
    cv::Point2d away;
    for (int side = 0; side < 2; ++side) {
        std::optional<cv::Point2d> nearest;
        each_within(middle, 1.3 * depth + 2, [&](cv::Point pixel, cv::Point2d off) {
            if (!is_set(mask, pixel) && off.dot(away) >= 0.5 * cv::norm(off) * cv::norm(away) &&
                (!nearest || off.dot(off) < nearest->dot(*nearest)))
                nearest = off;
        });
        if (!nearest) return false;
        const cv::Point2d edge = cv::Point2d(middle) + *nearest * (1 - 0.5 / cv::norm(*nearest));
        if (corner_at(mask, edge, 0.6 * radius).cover < notch_cover) return false;
        away = -*nearest;
    }
    return true;
}

/// A watershed of the distance from the edge, which floods from the middle of each seed outwards. Where two
/// basins first meet they become one, unless that is at a neck.
class Basins {
public:
    explicit Basins(const cv::Mat1b& mask) : mask_(mask), labels_(mask.size(), 0), basins_(1) {
        cv::distanceTransform(mask, depth_, cv::DIST_L2, cv::DIST_MASK_PRECISE);
        std::vector<cv::Point> pixels;
        cv::findNonZero(mask, pixels);
        std::ranges::stable_sort(pixels, std::greater(), [&](cv::Point pixel) { return depth_(pixel); });
        for (const cv::Point pixel : pixels) flood(pixel);
        for (const cv::Point pixel : pixels) {
            const int label = labels_(pixel) = root(labels_(pixel));
            basins_[label].box |= cv::Rect(pixel, cv::Size(1, 1));
        }
    }

    std::vector<Blob> blobs() const {
        std::vector<Blob> all;
        for (int label = 1; label < std::ssize(basins_); ++label)
            if (const cv::Rect box = basins_[label].box; !box.empty())
                std::ranges::move(blobs_of(labels_(box) == label, box.tl()), std::back_inserter(all));
        return all;
    }

private:
    struct Basin {
        int parent = 0;
        float radius = 0;
        std::vector<int> parted_from;
        cv::Rect box;
    };

    int root(int label) {
        while (basins_[label].parent != label)
            label = basins_[label].parent = basins_[basins_[label].parent].parent;
        return label;
    }

    void flood(cv::Point pixel) {
        static const std::array<cv::Point, 8> steps{
            {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};
        int& label = labels_(pixel);
        double steepest = -1;
        for (const cv::Point step : steps)
            if (const double slope = (depth_(pixel + step) - depth_(pixel)) / cv::norm(step);
                labels_(pixel + step) != 0 && slope > steepest) {
                label = labels_(pixel + step);
                steepest = slope;
            }
        if (label == 0) {
            label = static_cast<int>(basins_.size());
            basins_.push_back({label, depth_(pixel)});
        }
        for (const cv::Point step : steps)
            if (labels_(pixel + step) != 0) meet(root(label), root(labels_(pixel + step)), pixel);
    }

    void meet(int one, int other, cv::Point pixel) {
        if (one == other) return;
        // Earlier basins are deeper.
        Basin& large = basins_[std::min(one, other)];
        Basin& small = basins_[std::max(one, other)];
        if (std::ranges::any_of(small.parted_from, [&](int label) { return root(label) == large.parent; }))
            return;
        const float depth = depth_(pixel);
        if (small.radius >= 0.3F * large.radius &&
            depth < std::min(0.92F * small.radius, small.radius - 0.7F) &&
            (depth < 0.5F * small.radius || is_notched(mask_, pixel, depth, small.radius))) {
            small.parted_from.push_back(large.parent);
            large.parted_from.push_back(small.parent);
            return;
        }
        small.parent = large.parent;
        large.parted_from.insert(large.parted_from.end(), small.parted_from.begin(), small.parted_from.end());
    }

    cv::Mat1b mask_;
    cv::Mat1f depth_;
    cv::Mat1i labels_;
    std::vector<Basin> basins_;
};

/// Between two points of the outer contour. Empty unless that gives two fair pieces.
std::vector<Blob> halves_of(const Blob& blob, const cv::Mat1b& mask, int one, int other) {
    const Contour arc(blob.outer().begin() + std::min(one, other),
                      blob.outer().begin() + std::max(one, other) + 1);
    const cv::Mat1b side = polygon_mask(arc, blob.box);
    std::vector<Blob> halves = blobs_of(mask & side, blob.box.tl());
    std::ranges::move(blobs_of(mask & ~side, blob.box.tl()), std::back_inserter(halves));
    std::erase_if(halves, [&](const Blob& half) { return half.area() < 0.15 * blob.area(); });
    return halves.size() == 2 ? halves : std::vector<Blob>();
}

struct Notch {
    Bay bay;
    Corner corner;
};

/// Long seeds that lie side by side have no neck, but a notch at either end of their contact.
std::vector<Blob> cut_between(const Blob& blob, const cv::Mat1b& mask, const std::vector<Notch>& notches) {
    std::vector<Blob> best;
    double shortest = HUGE_VAL;
    for (const auto& [from, from_corner] : notches)
        for (const auto& [to, to_corner] : notches) {
            const cv::Point2d cut = to.point - from.point;
            const double length = cv::norm(cut);
            if (from.index >= to.index || length >= shortest || from.depth + to.depth < 0.2 * length ||
                std::min(cut.dot(from_corner.inward), -cut.dot(to_corner.inward)) < 0.7 * length)
                continue;
            std::vector<Blob> halves = halves_of(blob, mask, from.index, to.index);
            // The two cheeks of a grain are less round than the grain.
            if (halves.empty() || (blob.solidity() > 0.85 && from.depth + to.depth < 0.5 * length &&
                                   std::max(halves[0].roundness(), halves[1].roundness()) <
                                       std::max(0.96, blob.roundness() + 0.015)))
                continue;
            best = std::move(halves);
            shortest = length;
        }
    return best;
}

/// Two seeds that meet at their ends in a V have one notch, which is deeper and far sharper than a kidney's.
std::vector<Blob> cut_from(const Blob& blob, const cv::Mat1b& mask, const Notch& notch, double radius) {
    if (notch.corner.cover < 0.72 || notch.bay.depth < 0.6 * radius) return {};
    int nearest = -1;
    double shortest = 3 * radius;
    for (int index = 0; index < std::ssize(blob.outer()); ++index) {
        const cv::Point2d cut = cv::Point2d(blob.outer()[index]) - notch.bay.point;
        if (const double length = cv::norm(cut);
            length < shortest && cut.dot(notch.corner.inward) > 0.85 * length) {
            nearest = index;
            shortest = length;
        }
    }
    if (nearest < 0) return {};
    std::vector<Blob> halves = halves_of(blob, mask, notch.bay.index, nearest);
    const auto is_seed = [&](const Blob& half) {
        return half.solidity() > 0.92 && half.area() > 0.3 * blob.area();
    };
    return std::ranges::all_of(halves, is_seed) ? halves : std::vector<Blob>();
}

void cut_at_notches(const Blob& blob, std::vector<Blob>& parts) {
    const cv::Mat1b mask = blob.filled();
    const double radius = Blob{{blob.outer()}}.radius();
    std::vector<Notch> notches;
    for (const Bay& bay : bays_of(blob.outer(), std::max(1.5, 0.15 * radius)))
        if (const Corner corner = corner_at(mask, bay.point - cv::Point2d(blob.box.tl()), 0.4 * radius);
            corner.cover > notch_cover + 0.04)
            notches.push_back({bay, corner});
    std::vector<Blob> halves = cut_between(blob, mask, notches);
    for (const Notch& notch : notches)
        if (halves.empty() && blob.solidity() < 0.9) halves = cut_from(blob, mask, notch, radius);
    if (halves.empty()) parts.push_back(blob);
    for (const Blob& half : halves) cut_at_notches(half, parts);
}

/// A gap between seeds has corners. A gleam on one is round, and noise is tiny.
bool is_gap(const Contour& hole, double radius) {
    const double area = cv::contourArea(hole);
    std::vector<cv::Point2f> triangle;
    return area > 0.03 * radius * radius && (area < 20 || Blob{{hole}}.solidity() < 0.88 ||
                                             area > 0.72 * cv::minEnclosingTriangle(hole, triangle));
}

/// The original pixels whose middle a magnified blob covers.
std::vector<Blob> reduced(const Blob& blob, int zoom, cv::Point origin) {
    const cv::Mat1b mask = blob.mask();
    const cv::Point first = blob.box.tl() / zoom - cv::Point(1, 1);
    cv::Mat1b small(mask.rows / zoom + 3, mask.cols / zoom + 3);
    for (int y = 0; y < small.rows; ++y)
        for (int x = 0; x < small.cols; ++x)
            small(y, x) = is_set(
                mask, (first + cv::Point(x, y)) * zoom + cv::Point(zoom / 2, zoom / 2) - blob.box.tl());
    return blobs_of(small, origin + first);
}

}  // namespace

std::size_t count_bays(const Blob& blob) {
    const double radius = blob.radius();
    return bays_of(blob.outer(), std::max(radius < 5 ? 0.7 : 1.0, 0.1 * radius)).size();
}

std::vector<Blob> split_clump(const Blob& blob, const cv::Mat1f& cover) {
    int zoom = 1;
    while (zoom * blob.radius() < working_radius &&
           std::pow(zoom + 2, 2) * blob.box.area() < most_magnified_pixels)
        zoom += 2;
    Blob solid{{blob.outer()}, blob.box};
    std::copy_if(blob.contours.begin() + 1, blob.contours.end(), std::back_inserter(solid.contours),
                 [radius = blob.radius()](const Contour& hole) { return is_gap(hole, radius); });
    cv::Mat1f field = cv::min(cover, 0.4);
    cv::Mat1f(cv::max(cv::min(cover, 1.0), 0.6)).copyTo(field, solid.mask());
    cv::resize(field, field, {}, zoom, zoom);

    std::vector<Blob> magnified;
    for (const Blob& basin : Basins(field > 0.5).blobs()) cut_at_notches(basin, magnified);
    std::vector<Blob> parts;
    for (const Blob& part : magnified)
        std::ranges::move(reduced(part, zoom, blob.box.tl()), std::back_inserter(parts));
    return parts.size() > 1 ? parts : std::vector{blob};
}

}  // namespace albedo::imaging
