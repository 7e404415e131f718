#include "sdk/acquisition/live_view.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "sdk/acquisition/head.hpp"
#include "sdk/measurement/snapshot.hpp"

namespace albedo::acquisition {
namespace {

template <class Values>
double share_from(const Values& values, double limit) {
    return static_cast<double>(
               std::ranges::count_if(values, [&](double value) { return std::abs(value) >= limit; })) /
           static_cast<double>(values.size());
}

LiveView head_view(Rig& rig, int band, const std::stop_token& cancel) {
    const HeadParts parts(rig.device());
    const int bands = static_cast<int>(parts.axis.size());
    if (band < -1 || band >= bands)
        fail(ErrorCode::usage, "the bands are counted from 0 to {}, so there is no band {}", bands - 1, band);
    LiveView view{.bands = parts.axis, .band = band < 0 ? bands / 2 : band};

    // As a reflectance, so that it is drawn at its true level.
    const Cube frame(CubeInfo{parts.sensor.width, parts.sensor.height, Axis{AxisUnit::index, {0}},
                              Quantity::reflectance, 0, 1});
    const auto range = static_cast<float>(parts.sensor.saturation);
    take_frames(rig, {parts.strobes[view.band]}, cancel, [&](std::size_t, std::span<std::uint16_t> counts) {
        std::ranges::transform(counts, frame.values().begin(), [&](float count) { return count / range; });
    });
    imaging::Image image = imaging::image_of(frame);
    image.fill_unclipped = nullptr;
    view.picture = snapshot_of(image, {.side = 800});
    view.fill = std::min(quantile(calibration::spread_sample<float>(frame.values()), 0.99), 1.0);
    view.saturated = share_from(frame.values(), 1);
    view.sharpness = sharpness({frame.values(), parts.sensor.width, parts.sensor.height});
    return view;
}

/// The magnitude needs no phase, and so no reference.
Spectrum beam_of(const std::vector<double>& scan, const drivers::Optics& optics) {
    const std::size_t burst = calibration::find_burst(scan);
    // Without light the burst may lie anywhere.
    const std::size_t half_width = std::clamp<std::size_t>(std::min(burst, scan.size() - 1 - burst), 1, 2048);
    const calibration::Apodisation window{.half_width = half_width};
    const calibration::Transform transform{window, std::bit_ceil(scan.size() + 1), false,
                                           calibration::Phase::magnitude, window};
    Spectrum beam{Axis{AxisUnit::wavenumber}, Quantity::counts};
    for (double bin = 0; const double value : calibration::single_beam(scan, burst, transform)) {
        const double per_cm = bin++ / (static_cast<double>(transform.fft_size) * optics.path_step_cm);
        if (per_cm < optics.lowest_per_cm || per_cm > optics.highest_per_cm) continue;
        beam.axis.values.push_back(per_cm);
        beam.values.push_back(value);
    }
    return beam;
}

LiveView spectrometer_view(Rig& rig, const std::stop_token& cancel) {
    const drivers::Optics optics = rig.device().spectrometer()->optics();
    light_lamp(rig);
    const calibration::Scans scan = reference_scans(rig, {.scans = 1}, cancel);
    LiveView view{.fill = not_a_number, .sharpness = not_a_number};
    if (optics.output == drivers::Output::absorbance) {
        view.spectrum = Spectrum{scan.axis, Quantity::absorbance, scan.counts};
        return view;
    }
    view.spectrum = optics.output == drivers::Output::interferogram
                        ? beam_of(scan.counts, optics)
                        : Spectrum{scan.axis, Quantity::counts, scan.counts};
    if (!(optics.full_scale > 0 && std::isfinite(optics.full_scale))) return view;
    view.fill =
        std::min(std::max(quantile(scan.counts, 1), -quantile(scan.counts, 0)) / optics.full_scale, 1.0);
    view.saturated = share_from(scan.counts, optics.full_scale);
    return view;
}

}  // namespace

LiveView live_view(Rig& rig, int band, const std::stop_token& cancel) {
    return rig.device().spectrometer() ? spectrometer_view(rig, cancel) : head_view(rig, band, cancel);
}

double sharpness(calibration::Plane image) {
    constexpr int reach = 256;
    constexpr double least_contrast = 0.1;
    constexpr double widest_edge_px = 60;
    std::vector<double> levels;
    std::vector<double> slopes;
    const auto at = [&](int x, int y) { return image.values[static_cast<std::size_t>(y) * image.width + x]; };
    for (int y = std::max(1, image.height / 2 - reach);
         y < std::min(image.height - 1, image.height / 2 + reach); ++y)
        for (int x = std::max(1, image.width / 2 - reach);
             x < std::min(image.width - 1, image.width / 2 + reach); ++x) {
            levels.push_back(at(x, y));
            slopes.push_back(std::hypot(at(x + 1, y) - at(x - 1, y), at(x, y + 1) - at(x, y - 1)));
        }
    // Quantiles, so that hot pixels do not count.
    const double contrast = quantile(levels, 0.99) - quantile(levels, 0.01);
    const double steepest = quantile(slopes, 0.99);
    // Uneven light has contrast too, but its slopes are only those of the noise.
    const bool has_edges = steepest > 6 * quantile(slopes, 0.25) && steepest * widest_edge_px > contrast;
    return contrast > least_contrast && has_edges ? steepest / contrast : not_a_number;
}

}  // namespace albedo::acquisition
