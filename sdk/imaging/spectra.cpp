#include "imaging/spectra.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "imaging/colour.hpp"
#include "imaging/motion.hpp"

namespace albedo::imaging {
namespace {

struct Figures {
    double mean = not_a_number;
    double spread = not_a_number;
    std::size_t invalid = 0;
};

/// Moves the values of the pixels to the front of those of their box.
std::span<float> gather(const Pixels& pixels, std::span<float> values) {
    float* end = values.data();
    for (const Region& run : pixels.runs) {
        const float* row = &values[static_cast<std::size_t>(run.y - pixels.box.y) * pixels.box.width +
                                   (run.x - pixels.box.x)];
        end = row == end ? end + run.width : std::copy_n(row, run.width, end);
    }
    return values.first(pixels.count);
}

/// Sums what the values have beyond the first, in lanes that the compiler can vectorise, and in blocks that
/// are short enough for floats.
Figures figures_of(std::span<const float> values) {
    constexpr std::size_t lanes = 8;
    constexpr std::size_t block = 32 * lanes;
    const float first = values.front();
    double sum = 0;
    double squares = 0;
    std::size_t done = 0;
    while (done + lanes <= values.size()) {
        std::array<float, lanes> lane_sums{};
        std::array<float, lanes> lane_squares{};
        for (const std::size_t end = std::min(done + block, values.size()); done + lanes <= end;
             done += lanes)
#pragma GCC unroll 1
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                const float off = values[done + lane] - first;
                lane_sums[lane] += off;
                lane_squares[lane] += off * off;
            }
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            sum += lane_sums[lane];
            squares += lane_squares[lane];
        }
    }
    for (const double value : values.subspan(done)) {
        sum += value - first;
        squares += (value - first) * (value - first);
    }
    const auto count = static_cast<double>(values.size());
    return {first + sum / count, std::sqrt(std::max(squares / count - sum * sum / (count * count), 0.0))};
}

/// Invalid values are rare, so they are looked for only if the plain mean shows one.
Figures valid_figures_of(std::span<float> values) {
    Figures figures = figures_of(values);
    if (std::isfinite(figures.mean)) return figures;
    const std::size_t invalid =
        std::ranges::remove_if(values, [](float value) { return !std::isfinite(value); }).size();
    figures = invalid * 100 > values.size() ? Figures() : figures_of(values.first(values.size() - invalid));
    figures.invalid = invalid;
    return figures;
}

}  // namespace

void measure_spectra(const Image& image, std::span<const Pixels> pixels, std::span<Seed> seeds) {
    std::vector<std::vector<Figures>> bands(image.bands());
    parallel_for(image.bands(), [&](std::size_t band) {
        std::vector<float> values;
        for (const Pixels& each : pixels) {
            values.resize(std::max(values.size(), each.box.pixels()));
            image.fill(band, each.box, values);
            bands[band].push_back(valid_figures_of(gather(each, values)));
        }
    });
    const Observer observer(image);
    parallel_for(seeds.size(), [&](std::size_t index) {
        Seed& seed = seeds[index];
        seed.moved = image.has_repeat && moved_within(image, pixels[index].box);
        for (const auto& band : bands) {
            seed.spectrum.push_back(seed.moved ? not_a_number : band[index].mean);
            seed.spread.push_back(seed.moved ? not_a_number : band[index].spread);
            seed.invalid += band[index].invalid;
        }
        seed.colour = observer.colour_of(seed.spectrum);
    });
}

}  // namespace albedo::imaging
