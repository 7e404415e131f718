// Capture on a spectrometer, and what the calibrations of its two kinds share.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "calibration/performance.hpp"
#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "sdk/acquisition/technique.hpp"
#include "sdk/measurement/certificates.hpp"
#include "sdk/measurement/stamps.hpp"

namespace albedo::acquisition {
namespace {

constexpr double spectrometer_valid_seconds = 4 * 3600;
constexpr double spectrometer_tolerance_kelvin = 2;
constexpr double empty_below = 0.02;
constexpr int watched_scans = 8;

/// Laying a kernel down again changes its absorbance by far more.
constexpr double same_within_absorbance = 1e-3;

/// Of each of the last few scans. An interferogram's is its swing.
std::vector<double> last_brightness(const calibration::Scans& scans) {
    const std::size_t count = scans.directions.size();
    const std::size_t points = scans.counts.size() / count;
    std::vector<double> levels;
    for (std::size_t index = count - std::min<std::size_t>(count, watched_scans); index < count; ++index) {
        const auto scan = std::span(scans.counts).subspan(index * points, points);
        levels.push_back(scans.axis.size() > 0 ? mean(scan) : deviation(scan));
    }
    return levels;
}

void compare_with(const Calibration& last, const calibration::Scans& white) {
    if (last.spectra() && last.spectra()->axis != white.axis) return;
    std::vector<double> ratios = last.reflectance(white).values;
    const std::vector<double> before = last.white_spectrum();
    const std::vector<double> certified = plate_reflectance(last.options.certificates, last.axis()).white;
    // Where there is little light, the ratio is mostly noise.
    const double least = 0.2 * quantile(before, 1);
    for (std::size_t i = 0; i < ratios.size(); ++i)
        ratios[i] = before[i] > least ? ratios[i] / certified[i] : not_a_number;
    const double usual = median(ratios);
    check_like_last(usual);
    std::vector<double> steps(ratios.size());
    std::adjacent_difference(ratios.begin(), ratios.end(), steps.begin());
    if (const double spread = (quantile(ratios, 0.98) - quantile(ratios, 0.02)) / usual;
        spread > 0.05 + 8 * robust_deviation(steps))
        fail(ErrorCode::calibration,
             "the white's spectrum differs by {:.0f}% in shape from the last calibration's, so it has dirt "
             "on it "
             "or is another plate; clean it, or accept the change with --fresh",
             100 * spread);
}

class SpectrometerTechnique final : public Technique {
public:
    explicit SpectrometerTechnique(drivers::Device& device)
        : description_(device.description()), optics_(device.spectrometer()->optics()) {}

    Settings settings() const override {
        if (optics_.output != drivers::Output::interferogram) return {};
        return {{"scan format", fmt::format("{} points on {} sides in {} directions", optics_.points,
                                            optics_.double_sided ? 2 : 1, optics_.directions)},
                {"path step", fmt::format("{} cm", optics_.path_step_cm)},
                {"range", fmt::format("{} to {} per cm", optics_.lowest_per_cm, optics_.highest_per_cm)},
                {"full scale", fmt::format("{}", optics_.full_scale)},
                {"scan time", fmt::format("{} us", optics_.scan_time.count())}};
    }

    std::unique_ptr<Referencing> begin(const CalibrationOptions& options, Precedent last) const override {
        if (options.scans < 6 || options.scans > 4096)
            fail(ErrorCode::usage, "average 6 to 4096 reference scans, not {}", options.scans);
        if (!options.certificates.dark.values.empty())
            fail(ErrorCode::usage, "a spectrometer's dark is taken without light, so it has no certificate");
        if (!options.tiles.empty()) fail(ErrorCode::usage, "tiles are for the bands of a head");
        if (optics_.output != drivers::Output::interferogram)
            return spectrum_referencing(optics_, options, std::move(last));
        return scan_referencing(description_, optics_, options, std::move(last));
    }

    void acquire(Rig& rig, const Start& start, int scans, CaptureData& capture) const override {
        const auto raw = std::make_shared<calibration::Scans>();
        light_lamp(rig);
        capture.info.trigger =
            rig.scan(scans, start, *raw, [&](std::size_t) { capture.info.time = seconds_since_1970(); });
        const calibration::Reflectance reflectance = capture.calibration->reflectance(*raw);
        capture.scans = raw;
        capture.info.rejected_scans = reflectance.rejected_scans;
        capture.info.empty = median(reflectance.values) < empty_below;
        Seed& kernel = capture.seeds.emplace_back();
        kernel.spectrum = convert_values(reflectance.values, Quantity::reflectance, Quantity::absorbance);
        kernel.invalid = count_nan(kernel.spectrum);
    }

    bool alike(const std::vector<Seed>& before, const std::vector<Seed>& now) const override {
        return std::ranges::equal(before, now, [](const Seed& a, const Seed& b) {
            std::vector<double> differences(a.spectrum.size());
            std::ranges::transform(a.spectrum, b.spectrum, differences.begin(),
                                   [](double x, double y) { return std::abs(x - y); });
            return quantile(differences, 0.9) < same_within_absorbance;
        });
    }

private:
    drivers::Description description_;
    drivers::Optics optics_;
};

}  // namespace

void light_lamp(Rig& rig) {
    drivers::Spectrometer& spectrometer = *rig.device().spectrometer();
    if (spectrometer.optics().lamp_switch) spectrometer.switch_lamp(true, Rig::reply_deadline());
}

calibration::Scans reference_scans(Rig& rig, const CalibrationOptions& options,
                                   const std::stop_token& cancel) {
    calibration::Scans scans;
    with_retries([&] {
        rig.scan(options.scans, {cancel}, scans, [&](std::size_t step) {
            if (options.progress) options.progress(static_cast<double>(step + 1) / options.scans);
        });
    });
    return scans;
}

calibration::Scans white_scans(Rig& rig, const CalibrationOptions& options, const Precedent& last,
                               const std::function<void(const calibration::Scans&)>& check,
                               const std::stop_token& cancel) {
    const calibration::Scans first = reference_scans(rig, {.scans = watched_scans}, cancel);
    check(first);
    const WarmUpWatch watch(rig, options, last_brightness(first), cancel);
    calibration::Scans white = reference_scans(rig, options, cancel);
    check(white);
    watch.check(last_brightness(white));
    if (last.calibration) compare_with(*last.calibration, white);
    return white;
}

Calibration spectrometer_calibration(Calibration::References references) {
    Calibration result{CalibrationInfo{.expires = spectrometer_valid_seconds},
                       {},
                       spectrometer_tolerance_kelvin,
                       std::move(references)};
    const std::vector<double> white = result.white_spectrum();
    result.info.invalid = count_nan(white);
    result.info.figures = {{"white_level", median(white)},
                           {"invalid_points", static_cast<double>(result.info.invalid)}};
    return result;
}

std::unique_ptr<Technique> spectrometer_technique(drivers::Device& device) {
    return std::make_unique<SpectrometerTechnique>(device);
}

}  // namespace albedo::acquisition
