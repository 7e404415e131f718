#include "imaging/overlay.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include <fmt/core.h>
#include <opencv2/imgproc.hpp>

#include "imaging/colour.hpp"

namespace albedo::imaging {
namespace {

constexpr int least_side = 800;
constexpr auto font = cv::FONT_HERSHEY_SIMPLEX;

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
    cv::Scalar colour;
};

using Legend = std::map<std::string, Entry>;

void choose_colours(Legend& legend) {
    for (std::size_t index = 0; auto& [label, entry] : legend)
        entry.colour = label == "unknown"   ? cv::Scalar::all(255)
                       : label == "invalid" ? cv::Scalar(255, 0, 255)
                       : label.empty()      ? cv::Scalar(0, 230, 0)
                                            : class_colour(index++);
}

Picture with_legend(cv::Mat3b view, const std::vector<std::pair<std::string, Entry>>& entries,
                    const std::string& caption) {
    const int line = std::max(24, view.cols / 45);
    int bottom = view.rows;
    cv::copyMakeBorder(view, view, 0, line * static_cast<int>(entries.size() + 1) + line / 2, 0,
                       std::max(0, least_side / 2 - view.cols), cv::BORDER_CONSTANT);
    const auto print = [&](const std::string& text, const cv::Scalar& colour) {
        bottom += line;
        cv::putText(view, text, {line / 2, bottom}, font, line / 42.0, colour, 1 + line / 40, cv::LINE_AA);
    };
    for (const auto& [label, entry] : entries)
        print(fmt::format("{}: {}", label.empty() ? "seeds" : label, entry.count), entry.colour);
    print(caption, cv::Scalar::all(200));
    return {view.cols, view.rows, {view.datastart, view.dataend}};
}

}  // namespace

Picture draw_overlay(const Image& image, const std::vector<Seed>& seeds, const LeftOut& left_out,
                     const std::string& caption) {
    Legend legend;
    for (const Seed& seed : seeds) ++legend[seed.label].count;
    choose_colours(legend);

    Picture picture = Observer(image).picture(image.frame());
    const int side = std::max(picture.width, picture.height);
    const int zoom = std::max(1, 2 * least_side / side);
    cv::Mat3b view;
    cv::resize(cv::Mat(picture.height, picture.width, CV_8UC3, picture.rgb.data()), view, {}, zoom, zoom,
               cv::INTER_NEAREST);
    const auto place = [&](Point point) {
        return cv::Point(cvRound((point.x + 0.5) * zoom - 0.5), cvRound((point.y + 0.5) * zoom - 0.5));
    };
    const auto draw = [&](const Outline& outline, const cv::Scalar& colour) {
        std::vector<cv::Point> points(outline.size());
        std::ranges::transform(outline, points.begin(), place);
        cv::polylines(view, points, true, colour, std::max(2, side / 800), cv::LINE_AA);
    };
    std::vector<std::pair<std::string, Entry>> entries(legend.begin(), legend.end());
    const auto draw_left_out = [&](const std::string& name, const std::vector<Outline>& outlines,
                                   const cv::Scalar& colour) {
        for (const Outline& outline : outlines) draw(outline, colour);
        if (!outlines.empty()) entries.emplace_back(name, Entry{outlines.size(), colour});
    };
    draw_left_out("on the edge", left_out.edge, {255, 40, 40});
    draw_left_out("no seeds", left_out.rejected, cv::Scalar::all(150));
    for (const Seed& seed : seeds) draw(seed.outline, legend[seed.label].colour);
    for (std::size_t number = 1; const Seed& seed : seeds) {
        const std::string text = std::to_string(number++);
        const double size = std::clamp(seed.width / image.scale() * zoom / 90, 0.35, 2.0);
        const int stroke = cvCeil(size);
        const cv::Size box = cv::getTextSize(text, font, size, stroke, nullptr);
        const cv::Point corner = place(seed.centre) + cv::Point(-box.width / 2, box.height / 2);
        cv::putText(view, text, corner, font, size, cv::Scalar::all(0), stroke + 2, cv::LINE_AA);
        cv::putText(view, text, corner, font, size, cv::Scalar::all(255), stroke, cv::LINE_AA);
    }
    return with_legend(view, entries, caption);
}

Picture draw_class_map(const Cube& classes, const std::vector<std::string>& names) {
    Legend legend;
    std::vector<Entry*> by_index(names.size());
    std::ranges::transform(names, by_index.begin(), [&](const std::string& name) { return &legend[name]; });
    choose_colours(legend);
    std::vector<cv::Vec3b> colours(names.size());
    std::ranges::transform(by_index, colours.begin(),
                           [](const Entry* entry) { return cv::Vec3d(entry->colour.val); });
    cv::Mat3b view(classes.info().height, classes.info().width);
    std::ranges::transform(classes.values(), view[0], [&](float index) {
        ++by_index.at(static_cast<std::size_t>(index))->count;
        return colours[static_cast<std::size_t>(index)];
    });
    return with_legend(view, {legend.begin(), legend.end()}, "pixels");
}

}  // namespace albedo::imaging
