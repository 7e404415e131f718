#include "calibration/flat_field.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/statistics.hpp"

namespace albedo::calibration {
namespace {

constexpr float invalid = std::numeric_limits<float>::quiet_NaN();

/// A pixel that responds less than this, against the band's median, is dead.
constexpr double weakest_response = 0.1;

bool is_significant(const Reference& white, const Reference& dark, std::size_t pixel) {
    const float signal = white.mean[pixel] - dark.mean[pixel];
    return signal * signal >= 9 * (white.error2[pixel] + dark.error2[pixel]);
}

}  // namespace

template <class Sample>
std::vector<double> spread_sample(std::span<const Sample> frame) {
    constexpr std::size_t count = 4096;
    std::vector<double> values;
    for (std::size_t i = 0; i < std::min(count, frame.size()); ++i) {
        const double value = frame[frame.size() <= count ? i : spread_index(i, frame.size())];
        if (!std::isnan(value)) values.push_back(value);
    }
    return values;
}

template std::vector<double> spread_sample(std::span<const std::uint16_t>);

Average::Average(std::size_t pixels, double saturation)
    : saturation_(static_cast<float>(saturation)), mean_(pixels), squares_(pixels) {}

template <class Sample>
void Average::add(std::span<const Sample> frame) {
    const float weight = 1 / static_cast<float>(++frames_);
    const float saturation = saturation_;
    for (std::size_t i = 0; i < mean_.size(); ++i) {
        const auto counts = static_cast<float>(frame[i]);
        const float step = counts - mean_[i] + (counts < saturation ? 0 : invalid);
        mean_[i] += step * weight;
        squares_[i] += step * step * (1 - weight);
    }
}

template void Average::add(std::span<const std::uint16_t>);
template void Average::add(std::span<const float>);

Reference Average::result() && {
    Reference reference{std::move(mean_), std::move(squares_)};
    const float weight = frames_ < 2 ? 0 : 1 / static_cast<float>(frames_ * (frames_ - 1));
    for (float& value : reference.error2) value *= weight;
    return reference;
}

Reference single_frame(std::span<const float> frame, int width, double saturation) {
    Average average(frame.size(), saturation);
    average.add(frame);
    Reference reference = std::move(average).result();
    std::vector<float> steps(frame.size() - width);
    std::transform(reference.mean.begin() + width, reference.mean.end(), reference.mean.begin(),
                   steps.begin(), std::minus());
    const double deviation = steps.empty() ? 0 : robust_deviation(spread_sample<float>(steps));
    std::ranges::fill(reference.error2, static_cast<float>(deviation * deviation / 2));
    return reference;
}

FlatField<float> flat_field(Reference white, Reference dark, double saturation) {
    for (std::size_t i = 0; i < white.mean.size(); ++i)
        if (!is_significant(white, dark, i)) white.mean[i] = invalid;
    return {.white = std::move(white.mean), .dark = std::move(dark.mean), .saturation = saturation};
}

FlatField<std::uint16_t> sensor_flat_field(const Reference& white, const Reference& dark, double saturation) {
    const auto weakest =
        static_cast<float>(weakest_response * (median_level(white.mean) - median_level(dark.mean)));
    const auto steps_per_count = static_cast<float>(std::floor(65535 / saturation));
    const std::size_t pixels = white.mean.size();
    FlatField<std::uint16_t> result{LargeVector<std::uint16_t>(pixels), LargeVector<std::uint16_t>(pixels),
                                    1.0 / steps_per_count, saturation};
    for (std::size_t i = 0; i < pixels; ++i)
        if (white.mean[i] - dark.mean[i] > weakest && is_significant(white, dark, i)) {
            result.white[i] = static_cast<std::uint16_t>(std::lrint(white.mean[i] * steps_per_count));
            result.dark[i] = static_cast<std::uint16_t>(std::lrint(dark.mean[i] * steps_per_count));
        }
    return result;
}

template <class Sample>
double mean_level(std::span<const Sample> frame) {
    return mean(spread_sample(frame));
}

template double mean_level(std::span<const std::uint16_t>);
template double mean_level(std::span<const float>);

double median_level(std::span<const float> frame) {
    return median(spread_sample(frame));
}

}  // namespace albedo::calibration
