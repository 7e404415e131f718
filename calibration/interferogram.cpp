#include "calibration/interferogram.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "calibration/fourier.hpp"
#include "core/statistics.hpp"

namespace albedo::calibration {
namespace {

/// `ramp` counts the points that were measured on both sides of the burst once only.
Bins windowed(std::span<const double> scan, std::size_t burst, Apodisation apodisation, std::size_t size,
              bool ramp) {
    const double level = mean(scan);
    std::vector<double> buffer(size);
    const std::size_t first = burst - std::min(burst, apodisation.half_width);
    for (std::size_t i = first; i < std::min(scan.size(), burst + apodisation.half_width + 1); ++i) {
        const auto from_burst = static_cast<std::ptrdiff_t>(i - burst);
        const double slope = ramp ? std::min(static_cast<double>(i) / static_cast<double>(burst), 2.0) : 1;
        buffer[(i + size - burst % size) % size] +=
            (scan[i] - level) * apodisation.weight(from_burst) * slope;
    }
    return forward(buffer);
}

}  // namespace

double Apodisation::weight(std::ptrdiff_t from_burst) const {
    const double u = static_cast<double>(from_burst) / static_cast<double>(half_width);
    const double q = 1 - u * u;
    const double angle = std::numbers::pi * u;
    switch (window) {
        case Window::triangular: return 1 - std::abs(u);
        case Window::norton_beer_weak: return 0.384093 - 0.087577 * q + 0.703484 * q * q;
        case Window::norton_beer_medium: return 0.152442 - 0.136176 * q + 0.983734 * q * q;
        case Window::norton_beer_strong: return 0.045335 + q * q * (0.554883 + 0.399782 * q * q);
        case Window::happ_genzel: return 0.54 + 0.46 * std::cos(angle);
        case Window::blackman_harris_3:
            return 0.42323 + 0.49755 * std::cos(angle) + 0.07922 * std::cos(2 * angle);
        case Window::blackman_harris_4:
            return 0.35875 + 0.48829 * std::cos(angle) + 0.14128 * std::cos(2 * angle) +
                   0.01168 * std::cos(3 * angle);
        case Window::boxcar: break;
    }
    return 1;
}

std::vector<double> single_beam(std::span<const double> scan, std::size_t burst, const Transform& transform) {
    const Bins bins =
        windowed(scan, burst, transform.apodisation, transform.fft_size, transform.single_sided);
    std::vector<double> beam(bins.size());
    if (transform.phase == Phase::magnitude) {
        std::ranges::transform(bins, beam.begin(), [](auto bin) { return std::sqrt(std::norm(bin)); });
    } else {
        const Bins coarse = windowed(scan, burst, transform.phase_apodisation, transform.fft_size, false);
        std::ranges::transform(bins, coarse, beam.begin(), [](auto bin, auto phase) {
            return phase == 0.0 ? bin.real() : (bin * std::conj(phase)).real() / std::sqrt(std::norm(phase));
        });
    }
    return beam;
}

double noise_gain(const Transform& transform) {
    double power = 0;
    for (std::size_t i = 0; i <= transform.apodisation.half_width; ++i)
        power += std::pow(transform.apodisation.weight(static_cast<std::ptrdiff_t>(i)), 2);
    return std::sqrt(transform.single_sided ? 2 * power : power);
}

std::size_t find_burst(std::span<const double> scan) {
    const double level = mean(scan);
    return std::ranges::max_element(scan, {}, [&](double value) { return std::abs(value - level); }) -
           scan.begin();
}

}  // namespace albedo::calibration
