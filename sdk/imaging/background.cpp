#include "imaging/background.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <opencv2/imgproc.hpp>

#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "imaging/bands.hpp"

namespace albedo::imaging {
namespace {

constexpr int surveyed_side = 48;
constexpr float brightness_weight = 0.25F;

/// No surface is plainer than this share of its brightness, however quiet the sensor.
constexpr double plainness = 0.08;

/// The pixel in the middle of one of `count` equal parts.
int middle_of(int part, int count, int length) {
    return static_cast<int>((part + 0.5) * length / count);
}

/// Of a departure from the surface. `shade` is the direction in which more light moves it.
float size_of(const cv::Vec3f& departure, const cv::Vec3f& shade) {
    const float along = departure.dot(shade);
    return std::sqrt(
        std::abs(departure.dot(departure) - (1 - brightness_weight * brightness_weight) * along * along));
}

/// The fit starts from their median.
std::vector<cv::Vec3f> first_samples(const cv::Mat3f& samples, int rim) {
    std::vector<cv::Vec3f> chosen;
    for (int y = 0; y < samples.rows; ++y)
        for (int x = 0; x < samples.cols; ++x)
            if (std::min({x, y, samples.cols - 1 - x, samples.rows - 1 - y}) < rim)
                chosen.push_back(samples(y, x));
    return chosen;
}

template <class Measure>
double median_of(std::span<const cv::Vec3f> samples, const Measure& measure) {
    std::vector<double> values(samples.size());
    std::ranges::transform(samples, values.begin(), measure);
    return std::fmax(median(std::move(values)), -std::numeric_limits<float>::max());
}

struct Fit {
    cv::Mat3f surface;
    cv::Vec3f level;
    std::vector<cv::Vec3f> residuals;  ///< Of the samples that lie on the surface.
};

/// Bends a flat surface towards the samples near it, ever more finely. It so follows a slow change of light,
/// and stops at the edge of an object.
Fit fit_surface(const cv::Mat3f& samples, const std::vector<cv::Vec3f>& first) {
    Fit fit;
    for (int c = 0; c < 3; ++c)
        fit.level[c] =
            static_cast<float>(median_of(first, [&](const cv::Vec3f& sample) { return sample[c]; }));
    fit.surface = cv::Mat3f(samples.size(), fit.level);
    const auto size = [shade = cv::normalize(fit.level)](const cv::Vec3f& off) {
        return size_of(off, shade);
    };
    double scatter = median_of(first, [&](const cv::Vec3f& sample) { return size(sample - fit.level); });
    for (const int reach : {16, 12, 8, 8, 6, 6, 4, 4, 3, 3, 2, 2}) {
        cv::Mat4f pull(samples.size(), cv::Vec4f());
        fit.residuals.clear();
        for (int i = 0; i < static_cast<int>(samples.total()); ++i) {
            const cv::Vec3f off = samples(i) - fit.surface(i);
            if (!(size(off) <= std::max(3 * scatter, plainness * size(fit.surface(i))))) continue;
            pull(i) = {off[0], off[1], off[2], 1};
            fit.residuals.push_back(off);
        }
        for (int pass = 0; pass < 2; ++pass)
            cv::blur(pull, pull, {2 * reach + 1, 2 * reach + 1}, {-1, -1}, cv::BORDER_REFLECT);
        for (int i = 0; i < static_cast<int>(samples.total()); ++i)
            fit.surface(i) += cv::Vec3f(pull(i).val) / (pull(i)[3] + 0.02F);
        scatter = std::min(scatter, median_of(fit.residuals, size));
    }
    return fit;
}

/// Climbs from `floor` to the mean of the values above half of that mean, past shadows and noise.
double upper_level(const std::vector<double>& values, double floor) {
    double level = 0;
    for (int round = 0; round < 8; ++round) {
        std::vector<double> above;
        std::ranges::copy_if(values, std::back_inserter(above),
                             [&](double value) { return value > std::max(floor, level / 2); });
        if (above.empty()) return 0;
        level = mean(above);
    }
    return level;
}

}  // namespace

Background::Background(const Image& image, Region region, const cv::Mat1b& sheet)
    : image_(image.unclipped()), region_(region.x, region.y, region.width, region.height) {
    const int inset = rim_inset(image_, region);
    bands_ = telling_bands(image_, region, inset);
    const cv::Mat3f samples = survey(sheet);
    const int rim = 2 + inset * surveyed_side / std::min(region.width, region.height);
    const Fit fit = fit_surface(samples, first_samples(samples, sheet.empty() ? rim : surveyed_side));
    shade_ = bands_.size() == 1 ? cv::Vec3f(1, 0, 0) : cv::normalize(fit.level);
    for (int c = 0; c < std::ssize(bands_); ++c) {
        cv::Mat1f plane;
        cv::extractChannel(fit.surface, plane, c);
        cv::resize(plane, surface_.emplace_back(), {region.width, plane.rows});
    }

    std::vector<cv::Vec3f> departures(samples.total());
    std::transform(samples.begin(), samples.end(), fit.surface.begin(), departures.begin(), std::minus());
    std::vector<double> contrasts(departures.size());
    std::ranges::transform(departures, contrasts.begin(), [&](const cv::Vec3f& off) { return weigh(off); });
    const double noise = 1.5 * median_of(fit.residuals, [&](const cv::Vec3f& off) { return weigh(off); });
    const double least = plainness * weigh(fit.level) + 1e-6;
    typical_ = static_cast<float>(upper_level(contrasts, std::max(3 * noise, least)));
    const double above_noise = std::clamp(0.4 * typical_, 3 * noise, std::max(3 * noise, 5 * noise));
    tolerance_ =
        static_cast<float>(std::max({least, 0.12 * typical_, typical_ > 0 ? above_noise : 5 * noise}));
    std::erase_if(departures, [&](const cv::Vec3f& off) { return !(weigh(off) > typical_ / 2); });
    objects_are_bright_ =
        typical_ > 0 && median_of(departures, [&](const cv::Vec3f& off) { return off.dot(shade_); }) > 0;
}

cv::Mat3f Background::survey(const cv::Mat1b& sheet) const {
    cv::Mat3f samples(std::min(region_.height, surveyed_side), std::min(region_.width, surveyed_side),
                      cv::Vec3f());
    parallel_for(samples.rows, [&](std::size_t index) {
        const int row = static_cast<int>(index);
        const int y = middle_of(row, samples.rows, region_.height);
        for (int c = 0; c < std::ssize(bands_); ++c) {
            const std::vector<float> values =
                image_.read(bands_[c], {region_.x, region_.y + y, region_.width, 1});
            for (int column = 0; column < samples.cols; ++column) {
                const int x = middle_of(column, samples.cols, region_.width);
                samples(row, column)[c] = sheet.empty() || sheet(y, x) != 0 ? values[x] : NAN;
            }
        }
    });
    return samples;
}

float Background::weigh(const cv::Vec3f& departure) const {
    if (bands_.size() == 1) return std::abs(departure[0]);
    const float along = departure.dot(shade_);
    const bool is_shade = along < 0 && departure.dot(departure) < 1.05F * along * along;
    return size_of(departure, shade_) * (objects_are_bright_ && is_shade ? -1.0F : 1.0F);
}

cv::Mat1f Background::contrast(cv::Rect box) const {
    const cv::Rect part = box & region_;
    std::vector<cv::Mat1f> planes;
    for (std::size_t c = 0; c < bands_.size(); ++c) {
        cv::Mat1f& plane = planes.emplace_back(part.size());
        image_.fill(bands_[c], {part.x, part.y, part.width, part.height}, {plane[0], plane.total()});
        const cv::Mat1f& surface = surface_[c];
        for (int y = 0; y < part.height; ++y) {
            const double place =
                std::max((part.y + y - region_.y + 0.5) * surface.rows / region_.height - 0.5, 0.0);
            const int row = static_cast<int>(place);
            const auto share = static_cast<float>(place - row);
            const float* above = &surface(row, part.x - region_.x);
            const float* below = &surface(std::min(row + 1, surface.rows - 1), part.x - region_.x);
            float* values = plane[y];
            for (int x = 0; x < part.width; ++x) values[x] -= above[x] + share * (below[x] - above[x]);
        }
    }
    cv::Mat1f result = planes.front();
    const std::span values(result[0], result.total());
    if (planes.size() == 1) {
        if (!objects_are_bright_)
            std::ranges::transform(values, values.begin(), [](float value) { return std::abs(value); });
    } else {
        if (planes.size() == 2) planes.emplace_back(part.size(), 0.0F);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = weigh({values[i], planes[1][0][i], planes[2][0][i]});
    }
    if (part == box) return result;
    cv::Mat1f padded(box.size(), 0.0F);
    result.copyTo(padded(part - box.tl()));
    return padded;
}

}  // namespace albedo::imaging
