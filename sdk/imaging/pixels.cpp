#include "imaging/pixels.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace albedo::imaging {
namespace {

std::vector<Region> runs_of(std::span<const std::uint8_t> mask, Region area) {
    std::vector<Region> runs;
    for (int y = 0; y < area.height; ++y) {
        const auto row = mask.subspan(static_cast<std::size_t>(y) * area.width, area.width);
        for (auto end = row.begin(); true;) {
            const auto begin = std::find_if(end, row.end(), std::identity());
            end = std::find(begin, row.end(), 0);
            if (begin == end) break;
            runs.push_back({area.x + static_cast<int>(begin - row.begin()), area.y + y,
                            static_cast<int>(end - begin), 1});
        }
    }
    return runs;
}

std::vector<Region> runs_of(const std::vector<Point>& polygon, Region frame) {
    const auto next_pixel = [](double place, int first, int count) {
        return static_cast<int>(std::clamp<double>(std::ceil(place), first, first + count));
    };
    std::map<int, std::vector<int>> crossings;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const auto [top, bottom] =
            std::ranges::minmax({polygon[i], polygon[(i + 1) % polygon.size()]}, {}, &Point::y);
        for (int y = next_pixel(top.y, frame.y, frame.height);
             y < next_pixel(bottom.y, frame.y, frame.height); ++y)
            crossings[y].push_back(next_pixel(std::lerp(top.x, bottom.x, (y - top.y) / (bottom.y - top.y)),
                                              frame.x, frame.width));
    }
    std::vector<Region> runs;
    for (auto& [y, row] : crossings) {
        std::ranges::sort(row);
        for (std::size_t i = 0; i + 1 < row.size(); i += 2)
            if (row[i] < row[i + 1]) runs.push_back({row[i], y, row[i + 1] - row[i], 1});
    }
    return runs;
}

}  // namespace

Pixels::Pixels(std::vector<Region> row_runs) : runs(std::move(row_runs)) {
    if (runs.empty()) return;
    box = runs.front();
    int right = 0;
    for (const Region& run : runs) {
        box.x = std::min(box.x, run.x);
        right = std::max(right, run.x + run.width);
        count += run.width;
    }
    box.width = right - box.x;
    box.height = runs.back().y + 1 - box.y;
}

Pixels::Pixels(std::span<const std::uint8_t> mask, Region area) : Pixels(runs_of(mask, area)) {}

Pixels::Pixels(const std::vector<Point>& polygon, Region frame) : Pixels(runs_of(polygon, frame)) {}

std::vector<std::uint8_t> Pixels::mask(Region area) const {
    std::vector<std::uint8_t> result(area.pixels());
    for (const Region& run : runs)
        std::fill_n(&result[static_cast<std::size_t>(run.y - area.y) * area.width + (run.x - area.x)],
                    run.width, 255);
    return result;
}

}  // namespace albedo::imaging
