#include "virtual/sensor.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "core/parallel.hpp"

namespace albedo::simulation {
namespace {

constexpr float electrons_per_count = 4;
constexpr float read_noise_counts = 2;
constexpr float flare = 0.006F;
constexpr float gain_spread = 0.015F;
constexpr double corner_vignetting = 0.3;
constexpr double side_brightness = 0.05;
constexpr std::size_t pixels_per_defect = 100'000;

}  // namespace

ImageSensor::ImageSensor(int width, int height, double noise_level, Random flaws)
    : width_(width), height_(height), noise_level_(static_cast<float>(noise_level)), noise_(width) {
    const std::size_t pixels = static_cast<std::size_t>(width) * height;
    response_.reserve(pixels);
    offset_.reserve(pixels);
    const auto column_offsets = noise_.slice(flaws);
    for (int row = 0; row < height; ++row) {
        const auto gains = noise_.slice(flaws);
        const auto offsets = noise_.slice(flaws);
        for (int column = 0; column < width; ++column) {
            const double x = 2.0 * column / width - 1;
            const double y = 2.0 * row / height - 1;
            response_.push_back(static_cast<float>(1 - corner_vignetting * (x * x + y * y) / 2) *
                                (1 + gain_spread * std::sqrt(2.0F) * gains[column]));
            offset_.push_back(64 + 2 * column_offsets[column] + offsets[column]);
        }
    }
    dark_current_.assign(pixels, 0.05F);
    for (std::size_t defect = 0; defect <= pixels / pixels_per_defect; ++defect) {
        response_[flaws.below(pixels)] = 0;
        dark_current_[flaws.below(pixels)] = static_cast<float>(flaws.uniform(100, 2000));
    }
}

void ImageSensor::expose(std::span<const float> reflectance, Illumination light, double exposure_ms,
                         Random noise, std::span<std::uint16_t> counts) const {
    const std::uint64_t frame_key = noise();
    const auto tilt_x =
        static_cast<float>(2 * side_brightness * std::cos(light.azimuth) * light.white_counts / width_);
    const auto tilt_y =
        static_cast<float>(2 * side_brightness * std::sin(light.azimuth) * light.white_counts / height_);
    parallel_for(height_, [&](std::size_t row) {
        Random random{frame_key, row};
        const float* first = noise_.slice(random).data();
        const float* second = noise_.slice(random).data();
        const float at_left = static_cast<float>(light.white_counts) -
                              tilt_x * static_cast<float>(width_) / 2 +
                              tilt_y * (static_cast<float>(row) - static_cast<float>(height_) / 2);
        const auto milliseconds = static_cast<float>(exposure_ms);
        const std::size_t start = row * width_;
        for (int column = 0; column < width_; ++column) {
            const std::size_t i = start + column;
            const float signal =
                (at_left + tilt_x * static_cast<float>(column)) * response_[i] * (reflectance[i] + flare) +
                dark_current_[i] * milliseconds;
            const float deviation = std::sqrt(std::abs(signal) * (1 / electrons_per_count) +
                                              read_noise_counts * read_noise_counts);
            const float level =
                offset_[i] + 0.5F + signal + noise_level_ * deviation * (first[column] + second[column]);
            counts[i] = static_cast<std::uint16_t>(std::clamp<int>(static_cast<int>(level), 0, saturation));
        }
    });
}

}  // namespace albedo::simulation
