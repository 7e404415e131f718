#include "calibration/averaging.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>

#include "core/parallel.hpp"
#include "core/statistics.hpp"

namespace albedo::calibration {
namespace {

using Band = std::span<const std::complex<double>>;

/// Moves the signal earlier by `points`. The first of the bins is number `first` of the whole transform.
void advance(Bins& bins, std::size_t first, double points, std::size_t size) {
    // A phase is the product of its block's and of its place's, so that no bin waits for the one before.
    constexpr std::size_t block = 64;
    const double radians = 2 * std::numbers::pi * points / static_cast<double>(size);
    std::array<std::complex<double>, block> phases{1};
    const std::complex<double> turn = std::polar(1.0, radians);
    for (std::size_t k = 1; k < block; ++k) phases[k] = phases[k - 1] * turn;
    const std::complex<double> block_turn = std::polar(1.0, radians * block);
    std::complex<double> phase = std::polar(1.0, radians * static_cast<double>(first));
    for (std::size_t start = 0; start < bins.size(); start += block, phase *= block_turn)
        for (std::size_t k = 0; k < std::min(block, bins.size() - start); ++k)
            bins[start + k] *= phase * phases[k];
}

/// Where a smooth and periodic envelope is highest, between its points.
double peak_of(const Bins& analytic) {
    const std::size_t top =
        std::ranges::max_element(analytic, {}, [](auto value) { return std::norm(value); }) -
        analytic.begin();
    const auto height = [&](std::size_t at) {
        return std::abs(analytic[(at + analytic.size()) % analytic.size()]);
    };
    const double bend = 2 * height(top) - height(top - 1) - height(top + 1);
    return static_cast<double>(top) + (bend > 0 ? (height(top + 1) - height(top - 1)) / (2 * bend) : 0);
}

template <std::size_t Size>
void order(std::array<double, Size>& __restrict lesser, std::array<double, Size>& __restrict greater) {
    for (std::size_t i = 0; i < Size; ++i) {
        const double a = lesser[i];
        const double b = greater[i];
        lesser[i] = a < b ? a : b;
        greater[i] = a > b ? a : b;
    }
}

/// Of real and imaginary parts apart. Batcher's network sorts many bins at once, since it has no branches.
Bins median_of(const std::vector<Band>& bands) {
    constexpr std::size_t block = 32;
    const std::size_t count = bands.size();
    Bins result(bands.front().size());
    parallel_for((result.size() + block - 1) / block, [&](std::size_t index) {
        const std::size_t size = std::min(block, result.size() - index * block);
        std::vector<std::array<double, 2 * block>> rows(count);
        for (std::size_t scan = 0; scan < count; ++scan)
            std::memcpy(rows[scan].data(), &bands[scan][index * block], size * sizeof(std::complex<double>));
        for (std::size_t run = 1; run < count; run *= 2)
            for (std::size_t gap = run; gap > 0; gap /= 2)
                for (std::size_t low = 0, high = gap; high < count; ++low, ++high)
                    if ((low ^ high) < 2 * run && ((low & gap) == 0) == (gap == run))
                        order(rows[low], rows[high]);
        const auto middle = [&](std::size_t part) {
            return (rows[(count - 1) / 2][part] + rows[count / 2][part]) / 2;
        };
        for (std::size_t k = 0; k < size; ++k) result[index * block + k] = {middle(2 * k), middle(2 * k + 1)};
    });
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
    // The envelope is as slow as the passband is narrow, so a short transform gives it.
    Bins cross(std::bit_ceil(std::max<std::size_t>(end_ - first_, 4)));
    for (std::size_t k = first_; k < end_; ++k) cross[k - first_] = bins[k] * std::conj(template_[k]);
    double lag =
        peak_of(inverse_complex(cross)) * static_cast<double>(size_) / static_cast<double>(cross.size());
    cross.resize(end_ - first_);
    advance(cross, first_, lag, size_);

    for (int round = 0; round < 3; ++round) {
        std::complex<double> first_moment;
        std::complex<double> second_moment;
        for (std::size_t k = first_; k < end_; ++k) {
            const double frequency = radians_per_bin * static_cast<double>(k);
            first_moment += frequency * cross[k - first_];
            second_moment += frequency * frequency * cross[k - first_];
        }
        if (second_moment == 0.0) break;
        const double step = -std::arg(first_moment) * std::abs(first_moment) / std::abs(second_moment);
        if (round < 2) advance(cross, first_, step, size_);
        lag += step;
    }
    return lag;
}

MeanScan ScanAverager::operator()(const std::vector<std::vector<double>>& scans) const {
    std::vector<Bins> aligned(scans.size());
    std::vector<Band> bands(scans.size());
    parallel_for(scans.size(), [&](std::size_t scan) {
        aligned[scan] = spectrum(scans[scan]);
        advance(aligned[scan], 0, delay(aligned[scan]), size_);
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
