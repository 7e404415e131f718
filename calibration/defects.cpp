#include "calibration/defects.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <opencv2/imgproc.hpp>

#include "calibration/flat_field.hpp"
#include "core/statistics.hpp"

namespace albedo::calibration {
namespace {

constexpr double least_blemish = 0.05;
constexpr int least_blemish_area = 12;

/// A blemish shows if it is under half as wide, at one of the scales.
constexpr int surroundings = 21;

cv::Mat1f neighbours_median(Plane image) {
    cv::Mat1f values = cv::Mat1f(image.height, image.width, const_cast<float*>(image.values.data())).clone();
    cv::patchNaNs(values, 0);
    cv::medianBlur(values, values, 3);
    return values;
}

bool stands_out(float value, float neighbours) {
    return !(value >= 0.5F * neighbours && value <= 1.5F * neighbours);
}

std::vector<std::vector<cv::Point>> marks_in(const cv::Mat1b& image) {
    cv::Mat1b around;
    cv::medianBlur(image, around, surroundings);
    const auto change = [&](std::size_t i) {
        return (image[0][i] - around[0][i]) / std::max<double>(around[0][i], 40);
    };
    std::vector<double> changes(2048);
    for (std::size_t i = 0; i < changes.size(); ++i) changes[i] = change(spread_index(i, image.total()));
    const double limit = std::max(least_blemish, 7 * robust_deviation(changes));
    cv::Mat1b mask(image.size());
    for (std::size_t i = 0; i < image.total(); ++i) mask[0][i] = std::abs(change(i)) > limit ? 1 : 0;
    std::vector<std::vector<cv::Point>> marks;
    cv::findContours(mask, marks, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
    std::erase_if(marks, [&](const auto& mark) {
        return cv::countNonZero(mask(cv::boundingRect(mark))) < least_blemish_area;
    });
    return marks;
}

}  // namespace

template <class Sample>
void DefectMap::mend(std::span<Sample> frame, Sample invalid) const {
    for (const std::size_t pixel : pixels) {
        const auto x = static_cast<int>(pixel % width);
        const auto y = static_cast<int>(pixel / width);
        double sum = 0;
        int count = 0;
        for (int row = std::max(y - 1, 0); row <= std::min(y + 1, height - 1); ++row)
            for (int column = std::max(x - 1, 0); column <= std::min(x + 1, width - 1); ++column)
                if (const std::size_t other = static_cast<std::size_t>(row) * width + column;
                    !std::ranges::binary_search(pixels, other)) {
                    sum += frame[other] >= invalid ? not_a_number : frame[other];
                    ++count;
                }
        const double value = count == 0 ? not_a_number : sum / count;
        frame[pixel] = std::isnan(value) ? invalid : cv::saturate_cast<Sample>(value);
    }
}

template void DefectMap::mend(std::span<std::uint16_t>, std::uint16_t) const;
template void DefectMap::mend(std::span<float>, float) const;

DefectMap find_defects(Plane white_signal, std::span<const float> unlit, double saturation) {
    const cv::Mat1f neighbours = neighbours_median(white_signal);
    const double usual_unlit = median_level(unlit);
    // Where no light falls, nothing shows a pixel's response.
    const double least_lit = 0.1 * median_level(white_signal.values);
    DefectMap map{white_signal.width, white_signal.height};
    for (std::size_t i = 0; i < unlit.size(); ++i)
        if ((neighbours[0][i] > least_lit && stands_out(white_signal.values[i], neighbours[0][i])) ||
            !(std::abs(unlit[i] - usual_unlit) < 0.02 * saturation))
            map.pixels.push_back(i);
    return map;
}

Blemishes find_blemishes(Plane white_signal) {
    cv::Mat1f values = neighbours_median(white_signal);
    for (std::size_t i = 0; i < values.total(); ++i)
        if (!stands_out(white_signal.values[i], values[0][i])) values[0][i] = white_signal.values[i];
    cv::blur(values, values, {3, 3});
    const double gain = 160 / median_level(white_signal.values);

    for (int factor = 1; std::min(values.cols, values.rows) >= 2 * surroundings * factor; factor *= 4) {
        cv::Mat1f small;
        cv::Mat1b bytes;
        cv::resize(values, small, {}, 1.0 / factor, 1.0 / factor, cv::INTER_AREA);
        small.convertTo(bytes, CV_8U, gain);
        const auto marks = marks_in(bytes);
        if (marks.empty()) continue;
        const cv::RotatedRect box = cv::minAreaRect(
            std::ranges::max(marks, {}, [](const auto& mark) { return cv::contourArea(mark); }));
        const auto [shorter, longer] = std::minmax(box.size.width, box.size.height);
        return {marks.size(),
                {1.0 * factor * box.center.x, 1.0 * factor * box.center.y},
                longer > 6 * (shorter + 1)};
    }
    return {};
}

}  // namespace albedo::calibration
