#include "report/plots.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "core/statistics.hpp"

namespace albedo::report {
namespace {

constexpr double width = 340;
constexpr double height = 230;

/// Okabe and Ito's, which colour-blind readers tell apart.
constexpr std::array palette{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};

Svg wrapped(const std::string& content, const std::string& description, double used_height = height) {
    return {fmt::format(R"(<svg viewBox="0 0 {} {:g}" role="img" aria-label="{}">{}</svg>)", width,
                        used_height, escape(description), content)};
}

std::string text(double x, double y, std::string_view anchor, std::string_view words,
                 std::string_view more = "") {
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" {}>{}</text>)", x, y, anchor, more,
                       escape(words));
}

std::string path(const std::string& steps, std::string_view colour, std::string_view more = "") {
    return fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-linecap="round" {}/>)", steps, colour,
                       more);
}

std::string blend(std::array<double, 3> from, std::array<double, 3> to, double share) {
    return fmt::format("rgb({:.0f},{:.0f},{:.0f})", std::lerp(from[0], to[0], share),
                       std::lerp(from[1], to[1], share), std::lerp(from[2], to[2], share));
}

/// 1, 2 or 5 times a power of ten.
double round_up(double value) {
    const double power = std::pow(10, std::floor(std::log10(value)));
    return power * (value <= power ? 1 : value <= 2 * power ? 2 : value <= 5 * power ? 5 : 10);
}

/// From values to a stretch of the page, with round ticks.
class Scale {
public:
    Scale(const std::vector<Series>& series, std::vector<double> Series::* member, double from, double to)
        : from_(from), to_(to) {
        for (const Series& each : series)
            for (const double value : each.*member)
                if (std::isfinite(value)) {
                    low_ = std::fmin(low_, value);
                    high_ = std::fmax(high_, value);
                }
        if (std::isnan(low_)) low_ = high_ = 0;
        const double room = high_ - low_ > 1e-9 * std::abs(high_)
                                ? 0.05 * (high_ - low_)
                                : 0.1 * std::abs(high_) + (high_ == 0 ? 1 : 0);
        low_ -= room;
        high_ += room;
    }

    double operator()(double value) const { return std::lerp(from_, to_, (value - low_) / (high_ - low_)); }

    std::vector<double> ticks() const {
        const double step = round_up((high_ - low_) / 6);
        std::vector<double> values;
        for (auto i = std::lround(std::ceil(low_ / step)); static_cast<double>(i) * step <= high_; ++i)
            values.push_back(static_cast<double>(i) * step);
        return values;
    }

private:
    double from_;
    double to_;
    double low_ = not_a_number;
    double high_ = not_a_number;
};

std::string draw(const Series& series, const Scale& x, const Scale& y, const std::string& colour) {
    std::string line;
    std::string marks;
    char step = 'M';
    for (std::size_t i = 0; i < series.y.size(); ++i) {
        const bool valid = std::isfinite(series.x[i] + series.y[i]);
        const std::string at = valid ? fmt::format("{:.1f} {:.1f}", x(series.x[i]), y(series.y[i])) : "";
        if (valid && !series.scattered) line += step + at;
        if (valid && (series.scattered || (series.y.size() <= 64 && !series.dashed)))
            marks += 'M' + at + "h0";
        step = valid ? 'L' : 'M';
    }
    return path(line, colour, series.dashed ? R"(stroke-dasharray="4 3")" : "") +
           path(marks, colour, series.scattered ? R"(stroke-width="3" opacity=".7")" : R"(stroke-width="4")");
}

/// Beyond the palette, hues a golden angle apart.
std::string class_colour(std::size_t index) {
    return index < palette.size() ? palette.at(index)
                                  : fmt::format("hsl({},60%,{}%)", index * 137 % 360, 30 + index % 3 * 12);
}

/// Cut between letters, to fit a margin.
std::string shortened(const std::string& name, std::size_t most) {
    if (name.size() <= most) return name;
    while ((static_cast<unsigned char>(name[most - 1]) & 0xC0U) == 0x80) --most;
    return name.substr(0, most - 1) + "…";
}

Svg plot(const std::string& x_label, const std::string& y_label, const std::vector<Series>& series,
         bool by_class) {
    constexpr double right = width - 20;
    constexpr double top = 18;
    constexpr double bottom = height - 34;
    const Scale y(series, &Series::y, bottom, top);
    double left = 58;
    for (const double tick : y.ticks())
        left = std::max(left, 16 + 7 * static_cast<double>(fmt::format("{:.6g}", tick).size()));
    const Scale x(series, &Series::x, left, right);
    std::string content =
        text((left + right) / 2, height - 4, "middle", x_label) +
        text(-(top + bottom) / 2, 10, "middle", y_label, R"svg(transform="rotate(-90)")svg");
    for (const double tick : x.ticks())
        content += path(fmt::format("M{:.1f} {}V{}", x(tick), top, bottom), "#e4e4e4") +
                   text(x(tick), bottom + 13, "middle", fmt::format("{:.6g}", tick));
    for (const double tick : y.ticks())
        content += path(fmt::format("M{} {:.1f}H{}", left, y(tick), right), "#e4e4e4") +
                   text(left - 4, y(tick) + 4, "end", fmt::format("{:.6g}", tick));
    double legend = left;
    for (std::size_t i = 0; i < series.size(); ++i) {
        const double share = static_cast<double>(i) / std::max(1.0, static_cast<double>(series.size()) - 1);
        const std::string colour = series[i].name.empty() && !by_class
                                       ? blend({0, 114, 178}, {230, 130, 0}, share)
                                       : class_colour(i);
        content += draw(series[i], x, y, colour) +
                   text(legend, 11, "start", series[i].name, "fill=\"" + colour + '"');
        if (!series[i].name.empty()) legend += 6.5 * static_cast<double>(series[i].name.size()) + 12;
    }
    return wrapped(content, y_label + " against " + x_label);
}

}  // namespace

Svg line_plot(const std::string& x_label, const std::string& y_label, const std::vector<Series>& series) {
    return plot(x_label, y_label, series, false);
}

Svg class_plot(const std::string& x_label, const std::string& y_label, const std::vector<Series>& series) {
    return plot(x_label, y_label, series, true);
}

Svg legend(const std::vector<std::string>& names) {
    const std::size_t columns = names.size() > 45 ? 4 : names.size() > 15 ? 3 : 1;
    const std::size_t rows = (names.size() + columns - 1) / columns;
    const double line = std::min(15.0, (height - 10) / static_cast<double>(rows));
    std::string content;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::size_t column = i / rows;
        const double x = 8 + width * static_cast<double>(column) / static_cast<double>(columns);
        const double y = 12 + line * static_cast<double>(i % rows);
        content += path(fmt::format("M{:.1f} {:.1f}h0", x, y), class_colour(i), R"(stroke-width="8")") +
                   text(x + 8, y + 4, "start", shortened(names[i], 48 / columns));
    }
    return wrapped(content, "The colour of each class");
}

Svg bar_plot(const std::vector<std::string>& names, const std::vector<double>& values) {
    constexpr double left = 120;
    const double line = std::min(16.0, height / static_cast<double>(names.size() + 1));
    std::string content;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const double y = line * static_cast<double>(i + 1);
        const double length = (width - left - 32) * values[i] / 100;
        content +=
            text(left - 8, y + 4, "end", shortened(names[i], 19)) +
            path(fmt::format("M{} {:.1f}h{:.1f}", left, y, length), palette[0], R"(stroke-width="7")") +
            text(left + length + 7, y + 4, "start", fmt::format("{:.0f}", values[i]));
    }
    return wrapped(content, "A bar for each");
}

Svg confusion_plot(const std::vector<std::string>& names,
                   const std::vector<std::vector<std::size_t>>& counts) {
    const double cell = std::min(36.0, height / static_cast<double>(names.size() + 1));
    const double left = width - cell * static_cast<double>(counts.front().size());
    const bool short_names =
        std::ranges::all_of(names, [](const std::string& name) { return name.size() <= 2; });
    const double size = std::min(11.0, 0.62 * cell);
    std::string content;
    const auto write = [&](std::size_t row, std::size_t column, const std::string& words,
                           std::string_view more = "") {
        content += text(left + cell * (static_cast<double>(column) + 0.5),
                        cell * (static_cast<double>(row) + 0.5) + size / 3, "middle", words, more);
    };
    for (std::size_t column = 0; column < counts.front().size(); ++column)
        write(0, column,
              column == names.size() ? "?"
              : short_names          ? names[column]
                                     : std::to_string(column + 1));
    for (std::size_t row = 0; row < names.size(); ++row) {
        const double top = cell * static_cast<double>(row + 1);
        const double total = std::accumulate(counts[row].begin(), counts[row].end(), 1e-9);
        content +=
            text(left - 4, top + cell / 2 + size / 3, "end",
                 short_names ? names[row] : fmt::format("{} ({})", shortened(names[row], 14), row + 1));
        for (std::size_t column = 0; column < counts[row].size(); ++column) {
            const double depth = std::sqrt(static_cast<double>(counts[row][column]) / total);
            content +=
                fmt::format(R"(<rect x="{0:.1f}" y="{1:.1f}" width="{2:.1f}" height="{2:.1f}" fill="{3}"/>)",
                            left + cell * static_cast<double>(column), top, 0.95 * cell,
                            blend({244, 244, 244}, {0, 90, 150}, depth));
            if (depth > 0)
                write(row + 1, column, std::to_string(counts[row][column]),
                      depth > 0.6 ? R"(fill="white")" : "");
        }
    }
    return wrapped(fmt::format(R"(<g font-size="{:.1f}">{}</g>)", size, content), "The confusion matrix",
                   cell * static_cast<double>(names.size() + 1));
}

Svg residual_plot(const GeometryFit& fit) {
    constexpr std::size_t most_drawn = 900;
    const double scale = std::min(width / fit.width, (height - 18) / fit.height);
    const std::size_t count = std::min(fit.residuals.size(), most_drawn);
    const double spacing = scale * std::sqrt(1.0 * fit.width * fit.height / static_cast<double>(count));
    const double bar_px = round_up(2 * fit.rms_after_px + 1e-6);
    const double magnification = std::min(spacing, 30.0) / bar_px;
    std::string lines;
    std::string marks;
    for (std::size_t i = 0; i < count; ++i) {
        const auto& [dot, error] =
            fit.residuals[count < most_drawn ? i : spread_index(i, fit.residuals.size())];
        const std::string at = fmt::format("M{:.1f} {:.1f}", scale * dot.x, scale * dot.y);
        marks += at + "h0";
        lines += at + fmt::format("l{:.1f} {:.1f}", magnification * error.x, magnification * error.y);
    }
    lines += fmt::format("M1 {}h{:.1f}", height - 7, magnification * bar_px);
    return wrapped(
        path(fmt::format("M.5 .5H{:.1f}V{:.1f}H.5z", scale * fit.width - 0.5, scale * fit.height), "#999") +
            path(marks, "#555", R"(stroke-width="1.6")") + path(lines, palette[1]) +
            text(magnification * bar_px + 6, height - 3, "start", fmt::format("{:g} px", bar_px)),
        "The error at each dot");
}

Svg heat_map(const std::vector<double>& values, int columns, const std::string& unit) {
    const double least = quantile(values, 0);
    const double most = quantile(values, 1);
    const int rows = static_cast<int>(values.size()) / columns;
    const double cell = std::min(width / columns, (height - 18) / rows);
    std::string content;
    for (int i = 0; i < rows * columns; ++i) {
        const double share = most > least ? (values[i] - least) / (most - least) : 0.5;
        content += fmt::format(
            R"(<rect x="{}" y="{}" width="1.1" height="1.1" fill="{}"/>)", i % columns, i / columns,
            std::isnan(values[i]) ? "magenta" : blend({20, 40, 90}, {250, 240, 190}, share));
    }
    return wrapped(
        fmt::format(R"svg(<g transform="scale({:.3f})">{}</g>)svg", cell, content) +
            text(0, height - 3, "start", fmt::format("From {:.4g} (dark) to {:.4g} {}", least, most, unit)),
        "A map in " + unit);
}

std::string svg_file(const Svg& plot) {
    return R"(<svg xmlns="http://www.w3.org/2000/svg" font-family="system-ui, sans-serif" font-size="11")" +
           plot.markup.substr(std::string_view("<svg").size());
}

std::string axis_label(AxisUnit unit) {
    return unit == AxisUnit::nanometre    ? "Wavelength (nm)"
           : unit == AxisUnit::wavenumber ? "Wavenumber (1/cm)"
                                          : "Point";
}

}  // namespace albedo::report
