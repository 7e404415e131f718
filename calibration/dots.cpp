#include "calibration/dots.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <opencv2/imgproc.hpp>

#include "calibration/lattice.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"

namespace albedo::calibration {
namespace {

/// Shares of the plate's brightness around a dot, and of the image's.
constexpr float least_contrast = 0.15F;
constexpr float least_depth = 0.02F;

/// Dots of about this size are looked for at each halving of the image.
constexpr int trial_diameter = 6;

struct Blob {
    cv::Rect box;
    int area;

    Point middle() const { return {box.x + (box.width - 1) / 2.0, box.y + (box.height - 1) / 2.0}; }
};

/// The blur moves no centre, and takes out the mosaic of a colour sensor's raw image.
cv::Mat1f smoothed(Plane image) {
    cv::Mat1f result;
    cv::GaussianBlur(cv::Mat1f(image.height, image.width, const_cast<float*>(image.values.data())), result,
                     {3, 3}, 0);
    return result;
}

/// In bytes, with dark dots. An invalid pixel looks like the plate.
cv::Mat1b rough(const cv::Mat1f& image, bool dark) {
    std::vector<double> levels(2048);
    for (std::size_t i = 0; i < levels.size(); ++i) levels[i] = image[0][spread_index(i, image.total())];
    const auto gain = static_cast<float>(200 / quantile(levels, 0.995));
    cv::Mat1b bytes(image.size());
    std::transform(image[0], image[0] + image.total(), bytes[0], [=](float value) {
        const float level = dark ? gain * value : 230 - gain * value;
        return static_cast<uchar>(level < 255 ? std::max(level, 0.0F) + 0.5F : 255);
    });
    return bytes;
}

/// Round things of about that size that are at least half as deep as the deepest near them, and not on the
/// border.
std::vector<Blob> find_blobs(const cv::Mat1b& noisy, double diameter) {
    const int blur = 2 * static_cast<int>(diameter / 6.2) + 1;
    cv::Mat1b image;
    cv::blur(noisy, image, {blur, blur});
    const int side = 2 * static_cast<int>(diameter) + 3;
    const double least_area = std::max(5.0, diameter * diameter / 7);
    const cv::Mat1b window(side, side, 1);
    cv::Mat1b plate;
    cv::Mat1b deepest;
    cv::morphologyEx(image, plate, cv::MORPH_CLOSE, window);
    cv::Mat1b mask = plate - image;
    cv::dilate(mask, deepest, window);
    for (std::size_t i = 0; i < image.total(); ++i) {
        const float depth = deepest[0][i];
        const bool clear =
            depth > std::max(least_contrast * static_cast<float>(plate[0][i]), least_depth * 200);
        mask[0][i] = clear && 2 * mask[0][i] > deepest[0][i] ? 1 : 0;
    }

    std::vector<std::vector<cv::Point>> outlines;
    cv::findContours(mask, outlines, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
    const cv::Rect inside(1, 1, image.cols - 2, image.rows - 2);
    std::vector<Blob> blobs;
    for (const auto& outline : outlines) {
        const cv::Rect box = cv::boundingRect(outline);
        const auto [shorter, longer] = std::minmax(box.width, box.height);
        if (shorter < 2 || longer > 3 * shorter || longer > side || (box & inside) != box) continue;
        if (const int area = cv::countNonZero(mask(box)); 2 * area > box.area() && area >= least_area)
            blobs.push_back({box, area});
    }
    return blobs;
}

double diameter_of(const std::vector<Blob>& blobs) {
    std::vector<double> areas(blobs.size());
    std::ranges::transform(blobs, areas.begin(), &Blob::area);
    return 2 * std::sqrt(median(areas) / std::numbers::pi);
}

bool forms_grid(const std::vector<Blob>& blobs) {
    std::vector<Point> middles(blobs.size());
    std::ranges::transform(blobs, middles.begin(), &Blob::middle);
    return number_dots(std::move(middles)).size() >= std::max(least_dots, blobs.size() / 3);
}

/// Dots cover less than the plate between them, so they lie on the long side of the skew.
bool has_dark_details(const cv::Mat1b& image) {
    cv::Mat1b around;
    cv::blur(image, around, {3 * trial_diameter + 1, 3 * trial_diameter + 1});
    double skew = 0;
    for (std::size_t i = 0; i < image.total(); ++i) {
        const double off = image[0][i] - around[0][i];
        skew += off * std::abs(off);
    }
    return skew < 0;
}

/// The plate's brightness is a plane through the rim of the box. The ends of the range are cut off, so that
/// noise has no weight. NaN if the box holds an invalid pixel.
Point centroid(const cv::Mat1f& box, bool dark) {
    const auto level = [](const cv::Mat1f& line) { return static_cast<float>(cv::mean(line)[0]); };
    const float left = level(box.col(0));
    const float right = level(box.col(box.cols - 1));
    const float top = level(box.row(0));
    const float bottom = level(box.row(box.rows - 1));
    cv::Mat1f depth(box.size());
    float deepest = 0;
    for (int y = 0; y < box.rows; ++y)
        for (int x = 0; x < box.cols; ++x) {
            const float plate =
                (left + right + top + bottom) / 4 +
                (right - left) * (static_cast<float>(x) / static_cast<float>(box.cols - 1) - 0.5F) +
                (bottom - top) * (static_cast<float>(y) / static_cast<float>(box.rows - 1) - 0.5F);
            deepest = std::max(deepest, depth(y, x) = dark ? 1 - box(y, x) / plate : box(y, x) - plate);
        }
    Point sum;
    double total = 0;
    for (int y = 0; y < box.rows; ++y)
        for (int x = 0; x < box.cols; ++x) {
            const double weight = std::clamp(depth(y, x) / deepest, 0.15F, 0.85F) - 0.15F;
            sum = {sum.x + weight * x, sum.y + weight * y};
            total += weight;
        }
    return {sum.x / total, sum.y / total};
}

}  // namespace

// Coarse trials are cheap, and come first. Shrinking can make a grid of its own, so the full image confirms.
std::optional<DotPattern> find_pattern(Plane image) {
    const cv::Mat1f full = smoothed(image);
    const cv::Mat1b bytes = rough(full, true);
    for (int factor = 32; factor >= 1; factor /= 2) {
        if (std::min(image.width, image.height) < 24 * factor) continue;
        cv::Mat1b small;
        cv::resize(bytes, small, {}, 1.0 / factor, 1.0 / factor, cv::INTER_AREA);
        const bool dark = has_dark_details(small);
        if (!dark) cv::subtract(230, small, small);
        const std::vector<Blob> trial = find_blobs(small, trial_diameter);
        if (!forms_grid(trial)) continue;
        const std::vector<Blob> blobs =
            find_blobs(dark ? bytes : rough(full, false), factor * diameter_of(trial));
        if (forms_grid(blobs)) return DotPattern{diameter_of(blobs), dark};
    }
    return std::nullopt;
}

std::vector<Point> find_dots(Plane image, DotPattern pattern) {
    const cv::Mat1f values = smoothed(image);
    const std::vector<Blob> blobs = find_blobs(rough(values, pattern.dark), pattern.diameter_px);
    const int rim = 2 + static_cast<int>(pattern.diameter_px / 8);
    std::vector<Point> dots(blobs.size(), {not_a_number, not_a_number});
    parallel_for(blobs.size(), [&](std::size_t index) {
        const cv::Rect own = blobs[index].box;
        const int room = std::min({rim, own.x, own.y, values.cols - own.br().x, values.rows - own.br().y});
        if (room < 2) return;
        const cv::Rect box = own - cv::Point(room, room) + cv::Size(2 * room, 2 * room);
        const Point centre = centroid(values(box), pattern.dark);
        dots[index] = {box.x + centre.x, box.y + centre.y};
    });
    std::erase_if(dots, [](Point dot) { return std::isnan(dot.x); });
    return dots;
}

}  // namespace albedo::calibration
