#include "imaging/overlay.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include <fmt/core.h>
#include <opencv2/imgproc.hpp>

#include "core/statistics.hpp"

namespace albedo::imaging {
namespace {

constexpr int least_side = 800;
constexpr auto font = cv::FONT_HERSHEY_SIMPLEX;

std::size_t band_for(const Axis& axis, double wavelength_nm, double place) {
    if (axis.unit != AxisUnit::nanometre || std::ranges::min(axis.values) > 550)
        return static_cast<std::size_t>(place * static_cast<double>(axis.size()));
    return std::ranges::min_element(axis.values, {},
                                    [&](double nm) { return std::abs(nm - wavelength_nm); }) -
           axis.values.begin();
}

cv::Mat3b colour_view(const Image& image) {
    const Axis& axis = image.info.axis;
    const std::array channels{image.read(band_for(axis, 630, 0.75), image.frame()),
                              image.read(band_for(axis, 540, 0.5), image.frame()),
                              image.read(band_for(axis, 460, 0.25), image.frame())};
    std::vector<double> sample;
    for (const auto& channel : channels)
        for (std::size_t i = 0; i < channel.size(); i += channel.size() / 5000 * 2 + 1)
            sample.push_back(channel[i]);
    const auto white = static_cast<float>(std::fmax(1.3 * quantile(sample, 0.99), 1e-6));

    cv::Mat3b view(image.info.height, image.info.width);
    for (std::size_t i = 0; cv::Vec3b & pixel : std::span(view[0], view.total())) {
        const cv::Vec3f values(channels[0][i], channels[1][i], channels[2][i]);
        for (int c = 0; c < 3; ++c)
            pixel[c] = cv::saturate_cast<uchar>(255 * std::sqrt(std::fmax(values[c], 0.0F) / white));
        if (std::isnan(values.dot(values))) pixel = {255, 0, 255};
        ++i;
    }
    return view;
}

/// Okabe and Ito's colours, which colour-blind readers can tell apart, and then hues spread by the golden
/// angle.
cv::Scalar class_colour(std::size_t index) {
    static const std::array<cv::Scalar, 6> first{
        {{86, 180, 233}, {230, 159, 0}, {0, 158, 115}, {240, 228, 66}, {204, 121, 167}, {213, 94, 0}}};
    const double hue = 2.39996 * static_cast<double>(index);
    return index < first.size() ? first.at(index)
                                : cv::Scalar(150 + 100 * std::cos(hue), 150 + 100 * std::cos(hue + 2.1),
                                             150 + 100 * std::cos(hue + 4.2));
}

struct Entry {
    std::size_t count = 0;
    cv::Scalar colour = cv::Scalar::all(255);
};

}  // namespace

Picture draw_overlay(const Image& image, const std::vector<Seed>& seeds, const std::string& caption) {
    std::map<std::string, Entry> legend;
    for (const Seed& seed : seeds) ++legend[seed.label].count;
    for (std::size_t index = 0; auto& [label, entry] : legend)
        if (label != "unknown" && label != "invalid") entry.colour = class_colour(index++);

    const int zoom = std::max(1, least_side / std::max(image.info.width, image.info.height));
    cv::Mat3b view;
    cv::resize(colour_view(image), view, {}, zoom, zoom, cv::INTER_NEAREST);
    const auto place = [&](Point point) {
        return cv::Point(cvRound((point.x + 0.5) * zoom - 0.5), cvRound((point.y + 0.5) * zoom - 0.5));
    };
    for (std::size_t number = 1; const Seed& seed : seeds) {
        std::vector<cv::Point> outline(seed.outline.size());
        std::ranges::transform(seed.outline, outline.begin(), place);
        cv::polylines(view, outline, true, legend[seed.label].colour, 2, cv::LINE_AA);
        const std::string text = std::to_string(number++);
        const cv::Size size = cv::getTextSize(text, font, 0.4, 1, nullptr);
        cv::putText(view, text, place(seed.centre) + cv::Point(-size.width / 2, size.height / 2), font, 0.4,
                    cv::Scalar::all(0), 1, cv::LINE_AA);
    }

    const int line = std::max(24, view.cols / 45);
    int bottom = view.rows;
    cv::copyMakeBorder(view, view, 0, line * static_cast<int>(legend.size() + 1) + line / 2, 0,
                       std::max(0, least_side / 2 - view.cols), cv::BORDER_CONSTANT);
    const auto print = [&](const std::string& text, const cv::Scalar& colour) {
        bottom += line;
        cv::putText(view, text, {line / 2, bottom}, font, line / 42.0, colour, 1 + line / 40, cv::LINE_AA);
    };
    for (const auto& [label, entry] : legend)
        print(fmt::format("{}: {}", label.empty() ? "seeds" : label, entry.count), entry.colour);
    print(caption, cv::Scalar::all(200));
    return {view.cols, view.rows, {view.datastart, view.dataend}};
}

}  // namespace albedo::imaging
