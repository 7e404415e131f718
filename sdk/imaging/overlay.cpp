#include "imaging/overlay.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include <fmt/core.h>
#include <opencv2/imgproc.hpp>

#include "core/parallel.hpp"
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

cv::Mat3b view_of(Picture& picture) {
    return cv::Mat(picture.height, picture.width, CV_8UC3, picture.rgb.data());
}

/// The space at the top left is black, for an image of that size.
Picture legend_below(cv::Size space, const std::vector<std::pair<std::string, Entry>>& entries,
                     const std::string& caption) {
    const int line = std::max(24, space.width / 45);
    int bottom = space.height;
    Picture picture{std::max(space.width, least_side / 2),
                    bottom + line * static_cast<int>(entries.size() + 1) + line / 2};
    picture.rgb.resize(std::size_t{3} * picture.width * picture.height);
    cv::Mat3b view = view_of(picture);
    const auto print = [&](const std::string& text, const cv::Scalar& colour) {
        bottom += line;
        cv::putText(view, text, {line / 2, bottom}, font, line / 42.0, colour, 1 + line / 40, cv::LINE_AA);
    };
    for (const auto& [label, entry] : entries)
        print(fmt::format("{}: {}", label.empty() ? "seeds" : label, entry.count), entry.colour);
    print(caption, cv::Scalar::all(200));
    return picture;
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
    cv::resize(view_of(picture), view, {}, zoom, zoom, cv::INTER_NEAREST);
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
    Picture whole = legend_below(view.size(), entries, caption);
    view.copyTo(view_of(whole)(cv::Rect({}, view.size())));
    return whole;
}

Picture draw_class_map(const Cube& classes, const std::vector<std::string>& names,
                       const std::vector<std::size_t>& counts) {
    Legend legend;
    for (std::size_t index = 0; index < names.size(); ++index) legend[names[index]].count += counts[index];
    choose_colours(legend);
    std::vector<cv::Vec3b> colours(names.size());
    std::ranges::transform(names, colours.begin(),
                           [&](const std::string& name) { return cv::Vec3d(legend[name].colour.val); });
    const cv::Mat1f indices(classes.info().height, classes.info().width, classes.values().data());
    Picture picture = legend_below(indices.size(), {legend.begin(), legend.end()}, "pixels");
    cv::Mat3b view = view_of(picture);
    parallel_for(indices.rows, [&](std::size_t line) {
        const int y = static_cast<int>(line);
        std::transform(indices[y], indices[y] + indices.cols, view[y],
                       [&](float index) { return colours.at(static_cast<int>(index)); });
    });
    return picture;
}

}  // namespace albedo::imaging
