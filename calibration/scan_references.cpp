#include "calibration/scan_references.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>
#include <utility>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"

namespace albedo::calibration {
namespace {

using ScanList = std::vector<std::vector<double>>;

/// The phase is smooth, so a short stretch measures it, and with little noise.
constexpr std::size_t phase_half_width = 256;

Passband passband(const ScanFormat& format) {
    return {format.lowest_per_cm * format.path_step_cm, format.highest_per_cm * format.path_step_cm};
}

struct BinRange {
    std::size_t first;
    std::size_t end;
};

BinRange valid_bins(const ScanReferences& references) {
    const Passband band = passband(references.format);
    const auto size = static_cast<double>(references.transform.fft_size);
    return {static_cast<std::size_t>(std::ceil(band.lowest * size)),
            static_cast<std::size_t>(band.highest * size) + 1};
}

/// Light has a limited band, so no point of it stands alone. This needs no other scan to compare with.
bool has_spike(std::span<const double> scan) {
    constexpr std::size_t reach = 12;
    const double level = mean(scan);
    for (std::size_t i = 0; i < scan.size(); ++i) {
        const double limit = std::abs(scan[i] - level) / 8 - 1;
        const auto reaches = [&](std::size_t at) {
            return at < scan.size() && std::abs(scan[at] - level) >= limit;
        };
        std::size_t away = 2;
        while (away <= reach && !reaches(i + away) && !reaches(i - away)) ++away;
        if (away > reach) return true;
    }
    return false;
}

/// The unsaturated scans of one direction, less `dark`.
ScanList usable_scans(const ScanFormat& format, const Scans& scans, std::size_t direction,
                      std::span<const double> dark) {
    ScanList usable;
    for (std::size_t index = 0; index < scans.directions.size(); ++index) {
        const auto scan = std::span(scans.counts).subspan(index * format.points, format.points);
        if (scans.directions[index] != direction ||
            !std::ranges::all_of(scan, [&](double value) { return std::abs(value) < format.full_scale; }))
            continue;
        std::ranges::transform(scan, dark, usable.emplace_back(format.points).begin(), std::minus());
    }
    return usable;
}

void check_enough(std::size_t kept, std::size_t unsaturated, std::size_t all, ErrorCode code) {
    if (kept > 0 && kept * 4 >= all * 3) return;
    if (unsaturated * 4 < all * 3)
        fail(code, "{} of {} scans saturate the detector; lower its gain, or dim the light",
             all - unsaturated, all);
    fail(code, "{} of {} scans are spoiled; keep the sample and the instrument still", all - kept, all);
}

std::size_t count_of(const Scans& scans, std::size_t direction) {
    return std::ranges::count(scans.directions, direction);
}

bool has_burst(const std::vector<double>& scan) {
    // Half a count is the rounding, which is all the noise that a very quiet detector shows.
    return std::abs(scan[find_burst(scan)] - mean(scan)) > 10 * (robust_deviation(scan) + 0.5);
}

Transform choose_transform(const ScanReferences& references, TransformChoice choice) {
    const std::size_t points = references.format.points;
    std::size_t before = points;
    std::size_t after = points;
    for (const auto& white : references.white) {
        before = std::min(before, find_burst(white));
        after = std::min(after, points - 1 - find_burst(white));
    }
    const bool single_sided = !references.format.double_sided;
    if (std::min(before, after) < 16 || (single_sided && before > after))
        fail(ErrorCode::calibration,
             "the centre burst lies at point {} of {}; have the interferometer adjusted", before, points);
    if (single_sided && choice.phase == Phase::magnitude)
        fail(ErrorCode::usage, "single-sided scans need the Mertz phase correction");

    // The width follows from the format where it can, so that the line shape does not change with the burst's
    // wander from one calibration to the next. The ends of a scan that was moved are not real, and stay
    // outside.
    const std::size_t room = single_sided ? after : std::min(before, after);
    const std::size_t grain = std::max<std::size_t>(points / 200, 1);
    const std::size_t half_width =
        std::max<std::size_t>((room - std::min(room, grain / 2)) / grain * grain, 8);
    return {{choice.window, half_width},
            std::bit_ceil(2 * half_width) * choice.zero_filling,
            single_sided,
            choice.phase,
            {Window::blackman_harris_3, std::min({phase_half_width, before, half_width})}};
}

}  // namespace

Axis ScanReferences::axis() const {
    Axis result{AxisUnit::wavenumber};
    const auto [first, end] = valid_bins(*this);
    for (std::size_t bin = first; bin < end; ++bin)
        result.values.push_back(static_cast<double>(bin) /
                                (static_cast<double>(transform.fft_size) * format.path_step_cm));
    return result;
}

ScanList average_dark(const ScanFormat& format, const Scans& scans) {
    ScanList darks(format.directions, std::vector<double>(format.points));
    for (std::size_t direction = 0; direction < darks.size(); ++direction) {
        ScanList usable = usable_scans(format, scans, direction, darks[direction]);
        const std::size_t unsaturated = usable.size();
        std::erase_if(usable, has_burst);
        if (usable.size() * 2 < unsaturated)
            fail(ErrorCode::calibration,
                 "the dark scans have a centre burst, so light comes in; block the beam");
        check_enough(usable.size(), unsaturated, count_of(scans, direction), ErrorCode::calibration);
        for (const auto& scan : usable)
            for (std::size_t i = 0; i < format.points; ++i)
                darks[direction][i] += scan[i] / static_cast<double>(usable.size());
    }
    return darks;
}

void check_white(const ScanFormat& format, const Scans& scans) {
    for (int direction = 0; direction < format.directions; ++direction) {
        const ScanList usable = usable_scans(format, scans, direction, std::vector<double>(format.points));
        check_enough(usable.size(), usable.size(), count_of(scans, direction), ErrorCode::calibration);
        if (std::ranges::count_if(usable, has_burst) * 2 <= std::ssize(usable))
            fail(ErrorCode::calibration,
                 "the white scans have no centre burst, so the lamp is dead or the beam is blocked; check "
                 "both");
    }
}

ScanReferences average_white(const ScanFormat& format, ScanList dark, const Scans& scans,
                             TransformChoice choice) {
    check_white(format, scans);
    ScanReferences references{.format = format, .dark = std::move(dark)};
    for (std::size_t direction = 0; direction < references.dark.size(); ++direction) {
        const ScanList usable = usable_scans(format, scans, direction, references.dark[direction]);
        // The first pass only gives the second a template that is neither noisy nor spoiled.
        const MeanScan rough = ScanAverager(usable[usable.size() / 2], passband(format))(usable);
        MeanScan white = ScanAverager(rough.values, passband(format))(usable);
        check_enough(white.kept, usable.size(), count_of(scans, direction), ErrorCode::capture);
        references.white.push_back(std::move(white.values));
        references.white_noise.push_back(white.noise);
    }
    references.transform = choose_transform(references, choice);
    references.white_reflectance.assign(references.axis().size(), 1);
    return references;
}

ScanCorrection::ScanCorrection(ScanReferences references) : references_(std::move(references)) {
    for (std::size_t direction = 0; direction < references_.white.size(); ++direction) {
        const auto& scan = references_.white[direction];
        const std::size_t burst = find_burst(scan);
        std::vector<double> white = beam(scan, burst);
        // The dark adds about as much noise as the white has.
        const double error =
            std::sqrt(2) * references_.white_noise[direction] * noise_gain(references_.transform);
        std::ranges::replace_if(white, [&](double value) { return !(value > 3 * error); }, not_a_number);
        directions_.push_back({{scan, passband(references_.format)}, burst, std::move(white)});
    }
}

std::vector<double> ScanCorrection::beam(std::span<const double> scan, std::size_t burst) const {
    const auto [first, end] = valid_bins(references_);
    const std::vector<double> all = single_beam(scan, burst, references_.transform);
    return {all.data() + first, all.data() + end};
}

std::vector<double> ScanCorrection::white() const {
    std::vector<double> sum(references_.white_reflectance.size());
    for (const Direction& direction : directions_)
        for (std::size_t k = 0; k < sum.size(); ++k)
            sum[k] += direction.white[k] / static_cast<double>(directions_.size());
    return sum;
}

Reflectance ScanCorrection::operator()(const Scans& scans) const {
    struct Measured {
        std::size_t unsaturated = 0;
        std::size_t kept = 0;
        std::vector<double> beam;
    };
    std::vector<Measured> measured(directions_.size());
    parallel_for(directions_.size(), [&](std::size_t index) {
        ScanList usable = usable_scans(references_.format, scans, index, references_.dark[index]);
        const std::size_t unsaturated = measured[index].unsaturated = usable.size();
        // Among more, the averager finds a spoiled one.
        if (unsaturated < 3) std::erase_if(usable, has_spike);
        if (usable.empty()) return;
        const MeanScan average = directions_[index].average(usable);
        measured[index] = {unsaturated, average.kept, beam(average.values, directions_[index].burst)};
    });
    std::vector<double> sum(references_.white_reflectance.size());
    std::size_t unsaturated = 0;
    std::size_t kept = 0;
    for (const auto& [each, direction] : std::views::zip(measured, directions_)) {
        for (std::size_t k = 0; k < each.beam.size(); ++k)
            sum[k] += static_cast<double>(each.kept) * each.beam[k] / direction.white[k];
        unsaturated += each.unsaturated;
        kept += each.kept;
    }
    check_enough(kept, unsaturated, scans.directions.size(), ErrorCode::capture);
    for (std::size_t k = 0; k < sum.size(); ++k)
        sum[k] *= references_.white_reflectance[k] / static_cast<double>(kept);
    return {std::move(sum), scans.directions.size() - kept};
}

}  // namespace albedo::calibration
