#include "imaging/bands.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"

namespace albedo::imaging {
namespace {

constexpr int probed_rows = 9;
constexpr int probed_columns = 300;
constexpr std::size_t probed_bands = 24;

/// An object stands out from the background by this many of its standard deviations.
constexpr double significance = 6;

struct Probe {
    std::size_t band = 0;
    double level = 0;
    double noise = 0;
    std::vector<double> departures;
};

Probe probe(const Image& image, std::size_t band, Region region, int inset) {
    Probe result{band};
    std::vector<double> rim;
    for (int index = 0; index < probed_rows; ++index) {
        const int y = region.y + inset + index * (region.height - 1 - 2 * inset) / (probed_rows - 1);
        const std::vector<float> row = image.read(band, {region.x + inset, y, region.width - 2 * inset, 1});
        for (std::size_t x = 0; x < row.size(); x += row.size() / probed_columns + 1) {
            result.departures.push_back(row[x]);
            if (index == 0 || index == probed_rows - 1 || std::min(x, row.size() - 1 - x) <= row.size() / 50)
                rim.push_back(row[x]);
        }
    }
    result.level = median(rim);
    // No surface is plainer than this, however quiet the sensor.
    result.noise = std::max(robust_deviation(rim), 0.02 * std::abs(result.level) + 1e-6);
    for (double& value : result.departures) value -= result.level;
    return result;
}

}  // namespace

int rim_inset(const Image& image, Region region) {
    const auto inset_at = [&](int percent) { return std::min(region.width, region.height) * percent / 100; };
    const auto valid_share = [&](int inset) {
        const std::vector<float> row =
            image.read(image.bands() - 1, {region.x + inset, region.y + inset, region.width - 2 * inset, 1});
        return 1 - static_cast<double>(count_nan(row)) / static_cast<double>(row.size());
    };
    // Seeds on a saturated background never fill nine tenths of a row.
    for (int percent = 1; percent <= 15; ++percent)
        if (valid_share(inset_at(percent)) > (percent == 1 ? 0.2 : 0.9)) return inset_at(percent);
    return inset_at(1);
}

std::vector<std::size_t> telling_bands(const Image& image, Region region, int inset) {
    if (image.is_photo()) return {0, 1, 2};
    std::vector<Probe> probes(std::min(image.bands(), probed_bands));
    parallel_for(probes.size(), [&](std::size_t index) {
        probes[index] = probe(image, (2 * index + 1) * image.bands() / (2 * probes.size()), region, inset);
    });
    std::erase_if(probes, [](const Probe& each) { return std::isnan(each.level); });
    if (probes.empty())
        fail(ErrorCode::capture, "the background is saturated or invalid in every band; use a darker one");

    std::vector<std::size_t> on_objects;
    for (std::size_t i = 0; i < probes.front().departures.size(); ++i)
        if (std::ranges::any_of(probes, [&](const Probe& each) {
                return std::abs(each.departures[i]) > significance * each.noise;
            }))
            on_objects.push_back(i);
    const auto departures = [&](const Probe& each, bool with_sign) {
        std::vector<double> values(on_objects.size());
        std::ranges::transform(on_objects, values.begin(), [&](std::size_t i) {
            return (with_sign ? each.departures[i] : std::abs(each.departures[i])) / each.noise;
        });
        return values;
    };

    // The fainter objects decide, so that a dark seed among bright ones is not lost. If the rows met none,
    // the last band serves, since seeds are brightest in the near infrared.
    const Probe* best = &probes.back();
    double best_score = 0;
    for (const Probe& each : probes)
        if (const double score = quantile(departures(each, false), 0.25); score > best_score) {
            best = &each;
            best_score = score;
        }
    std::vector<std::size_t> bands{best->band};
    if (!(quantile(departures(*best, true), 0.02) < significance / 2)) return bands;

    // Something is faint or darker there, as a shadow would be. Distant bands tell the difference.
    const double noise = best->noise;
    std::erase_if(probes, [&](const Probe& each) { return each.noise > 3 * noise; });
    for (const std::size_t index : {std::size_t{0}, probes.size() - 1, probes.size() / 2})
        if (bands.size() < 3 && !std::ranges::contains(bands, probes[index].band))
            bands.push_back(probes[index].band);
    return bands;
}

}  // namespace albedo::imaging
