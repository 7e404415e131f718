#include "imaging/spectra.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "imaging/motion.hpp"

namespace albedo::imaging {
namespace {

struct Total {
    double sum = 0;
    std::size_t invalid = 0;
};

/// Invalid values are rare, so they are looked for only if the plain sum shows one.
Total add_up(const Pixels& pixels, std::span<const float> values) {
    Total total;
    for (const Region& run : pixels.runs) {
        const auto row = values.subspan(
            static_cast<std::size_t>(run.y - pixels.box.y) * pixels.box.width + (run.x - pixels.box.x),
            run.width);
        const double sum = std::reduce(row.begin(), row.end(), 0.0);
        if (std::isfinite(sum)) {
            total.sum += sum;
            continue;
        }
        for (const float value : row) {
            total.sum += std::isfinite(value) ? value : 0;
            total.invalid += std::isfinite(value) ? 0 : 1;
        }
    }
    return total;
}

}  // namespace

Pixels::Pixels(std::vector<Region> row_runs) : runs(std::move(row_runs)), box(runs.front()) {
    int right = 0;
    for (const Region& run : runs) {
        box.x = std::min(box.x, run.x);
        right = std::max(right, run.x + run.width);
        count += run.width;
    }
    box.width = right - box.x;
    box.height = runs.back().y + 1 - box.y;
}

void measure_spectra(const Image& image, std::span<const Pixels> pixels, std::span<Seed> seeds) {
    std::vector<std::vector<Total>> totals(image.bands());
    parallel_for(image.bands(), [&](std::size_t band) {
        std::vector<float> values;
        for (const Pixels& each : pixels) {
            values.resize(std::max(values.size(), each.box.pixels()));
            image.fill(band, each.box, values);
            totals[band].push_back(add_up(each, values));
        }
    });
    for (std::size_t index = 0; index < seeds.size(); ++index)
        for (const auto& band : totals) {
            const auto [sum, invalid] = band[index];
            const std::size_t count = pixels[index].count;
            seeds[index].spectrum.push_back(
                invalid * 100 > count ? not_a_number : sum / static_cast<double>(count - invalid));
            seeds[index].invalid += invalid;
        }
    if (!image.has_repeat) return;
    parallel_for(seeds.size(), [&](std::size_t index) {
        seeds[index].moved = moved_within(image, pixels[index].box);
        if (seeds[index].moved) std::ranges::fill(seeds[index].spectrum, not_a_number);
    });
}

std::vector<Seed> measure_regions(const Image& image, const std::vector<Region>& regions) {
    const double scale = image.info.mm_per_pixel > 0 ? image.info.mm_per_pixel : 1;
    std::vector<Seed> seeds;
    std::vector<Pixels> pixels;
    for (const Region& region : regions) {
        image.check(region);
        const Point low{region.x - 0.5, region.y - 0.5};
        const Point high{low.x + region.width, low.y + region.height};
        seeds.push_back({.centre = {std::midpoint(low.x, high.x), std::midpoint(low.y, high.y)},
                         .outline = {low, {high.x, low.y}, high, {low.x, high.y}},
                         .area = static_cast<double>(region.pixels()) * scale * scale,
                         .length = std::max(region.width, region.height) * scale,
                         .width = std::min(region.width, region.height) * scale});
        pixels.emplace_back(strips(region, 1));
    }
    measure_spectra(image, pixels, seeds);
    return seeds;
}

}  // namespace albedo::imaging
