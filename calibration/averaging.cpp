#include "calibration/averaging.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "core/parallel.hpp"
#include "core/statistics.hpp"

namespace albedo::calibration {
namespace {

using Band = std::span<const std::complex<double>>;

/// Moves the signal earlier by `points`.
void advance(Bins& bins, double points, std::size_t size) {
    const std::complex<double> turn =
        std::polar(1.0, 2 * std::numbers::pi * points / static_cast<double>(size));
    std::complex<double> phase = 1;
    for (auto& bin : bins) {
        bin *= phase;
        phase *= turn;
    }
}

Bins median_of(const std::vector<Band>& bands) {
    Bins result(bands.front().size());
    std::vector<double> real(bands.size());
    std::vector<double> imaginary(bands.size());
    for (std::size_t k = 0; k < result.size(); ++k) {
        for (std::size_t scan = 0; scan < bands.size(); ++scan) {
            real[scan] = bands[scan][k].real();
            imaginary[scan] = bands[scan][k].imag();
        }
        result[k] = {median(real), median(imaginary)};
    }
    return result;
}

double dot(Band a, Band b) {
    double sum = 0;
    for (std::size_t k = 0; k < a.size(); ++k) sum += a[k].real() * b[k].real() + a[k].imag() * b[k].imag();
    return sum;
}

struct Likeness {
    double gain;
    double residual;  ///< The length of what is left after that gain, as a share of the model's.
};

Likeness compare(Band band, Band model) {
    const double power = std::max(dot(model, model), 1e-300);
    const double gain = dot(band, model) / power;
    double left = 0;
    for (std::size_t k = 0; k < band.size(); ++k) left += std::norm(band[k] - gain * model[k]);
    return {gain, std::sqrt(left / power)};
}

std::vector<std::size_t> unspoiled(const std::vector<Band>& bands) {
    const Bins usual = median_of(bands);
    std::vector<double> gains;
    std::vector<double> residuals;
    for (const Band band : bands) {
        const auto [gain, residual] = compare(band, usual);
        gains.push_back(gain);
        residuals.push_back(residual);
    }
    // Both limits widen where chance alone would reach them: with few bins, or with little light.
    const double chance = 1 / std::sqrt(static_cast<double>(usual.size()));
    const double residual_limit = median(residuals) * (1 + std::max(0.25, 4 * chance)) + 2e-5;
    const double gain_limit = std::max(0.02, 6 * median(residuals) * chance);
    const double usual_gain = median(gains);
    std::vector<std::size_t> kept;
    for (std::size_t scan = 0; scan < bands.size(); ++scan)
        if (residuals[scan] <= residual_limit && std::abs(gains[scan] - usual_gain) <= gain_limit)
            kept.push_back(scan);
    return kept;
}

}  // namespace

ScanAverager::ScanAverager(std::span<const double> aligned_to, Passband passband)
    : points_(aligned_to.size()),
      size_(std::bit_ceil(points_)),
      first_(static_cast<std::size_t>(passband.lowest * static_cast<double>(size_))),
      end_(static_cast<std::size_t>(passband.highest * static_cast<double>(size_)) + 1),
      template_(spectrum(aligned_to)) {}

Bins ScanAverager::spectrum(std::span<const double> scan) const {
    std::vector<double> padded(size_);
    std::ranges::transform(scan, padded.begin(),
                           [level = mean(scan)](double value) { return value - level; });
    return forward(padded);
}

// The correlation with the template has fringes, and its envelope has none. So the envelope's peak picks the
// fringe, and Newton's method on the phase then finds the top of that fringe.
double ScanAverager::delay(const Bins& bins) const {
    const double radians_per_bin = 2 * std::numbers::pi / static_cast<double>(size_);
    Bins cross(size_);
    for (std::size_t k = first_; k < end_; ++k) cross[k] = bins[k] * std::conj(template_[k]);
    const Bins analytic = inverse_complex(cross);
    auto lag = static_cast<double>(
        std::ranges::max_element(analytic, {}, [](auto value) { return std::norm(value); }) -
        analytic.begin());
    cross.resize(end_);
    advance(cross, lag, size_);

    for (int round = 0; round < 3; ++round) {
        std::complex<double> first_moment;
        std::complex<double> second_moment;
        for (std::size_t k = first_; k < end_; ++k) {
            const double frequency = radians_per_bin * static_cast<double>(k);
            first_moment += frequency * cross[k];
            second_moment += frequency * frequency * cross[k];
        }
        if (second_moment == 0.0) break;
        const double step = -std::arg(first_moment) * std::abs(first_moment) / std::abs(second_moment);
        advance(cross, step, size_);
        lag += step;
    }
    return lag;
}

MeanScan ScanAverager::operator()(const std::vector<std::vector<double>>& scans) const {
    std::vector<Bins> aligned(scans.size());
    std::vector<Band> bands(scans.size());
    parallel_for(scans.size(), [&](std::size_t scan) {
        aligned[scan] = spectrum(scans[scan]);
        advance(aligned[scan], delay(aligned[scan]), size_);
        bands[scan] = Band(aligned[scan]).subspan(first_, end_ - first_);
    });
    const std::vector<std::size_t> kept = unspoiled(bands);
    const auto count = static_cast<double>(kept.size());

    Bins average(template_.size());
    for (const std::size_t scan : kept)
        for (std::size_t k = 0; k < average.size(); ++k) average[k] += aligned[scan][k] / count;
    double spread = 0;
    for (const std::size_t scan : kept)
        for (std::size_t k = first_; k < end_; ++k) spread += std::norm(aligned[scan][k] - average[k]);

    MeanScan result{inverse(average), kept.size()};
    result.values.resize(points_);
    if (count > 1)
        result.noise =
            std::sqrt(spread / (count * (count - 1) * static_cast<double>((end_ - first_) * points_)));
    return result;
}

}  // namespace albedo::calibration
