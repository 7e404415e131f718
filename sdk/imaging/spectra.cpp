#include "imaging/spectra.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "imaging/colour.hpp"
#include "imaging/motion.hpp"
#include "imaging/patches.hpp"
#include "imaging/sums.hpp"

namespace albedo::imaging {

void measure_spectra(const Image& image, std::span<const Pixels> pixels, std::span<Seed> seeds) {
    std::vector<Region> boxes(pixels.size());
    std::ranges::transform(pixels, boxes.begin(), &Pixels::box);
    const std::vector<Patch> patches = patches_of(boxes, image.info.width);
    std::vector<Sums> sums(image.bands() * pixels.size());
    parallel_for(image.bands() * patches.size(), [&](std::size_t index) {
        const std::size_t band = index / patches.size();
        const auto [area, first, end] = patches[index % patches.size()];
        thread_local std::vector<float> values;
        values.resize(std::max(values.size(), area.pixels() + sums_padding));
        image.fill(band, area, std::span(values).first(area.pixels()));
        for (std::size_t seed = first; seed < end; ++seed)
            sums[band * pixels.size() + seed] = sum_over(pixels[seed], values.data(), area);
    });
    const Observer observer(image);
    parallel_for(seeds.size(), [&](std::size_t index) {
        Seed& seed = seeds[index];
        seed.spectrum = seed.spread = std::vector(image.bands(), not_a_number);
        for (std::size_t band = 0; band < image.bands(); ++band) {
            const Sums& valid = sums[band * pixels.size() + index];
            const std::size_t invalid = pixels[index].count - valid.count;
            seed.invalid += invalid;
            if (invalid * 100 > pixels[index].count) continue;
            seed.spectrum[band] = valid.mean;
            seed.spread[band] = valid.spread;
        }
        seed.colour = observer.colour_of(seed.spectrum);
    });
    if (image.has_repeat) flag_moved(image, seeds);
}

}  // namespace albedo::imaging
