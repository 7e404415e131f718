// A head's sensor in the manner of EMVA 1288, as far as that goes without a calibrated light; its LEDs; its
// lens.
#include <cmath>

#include "albedo/geometry.hpp"
#include "calibration/performance.hpp"
#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "report/plots.hpp"
#include "sdk/acquisition/head.hpp"
#include "sdk/qualification/examination.hpp"

namespace albedo::qualification {
namespace {

using namespace acquisition;
using Values = std::vector<double>;

constexpr int patch_side = 128;

/// Two frames of the middle of the sensor, at one strobe.
struct Pair {
    double pulse_us = 0;
    double level = 0;
    double variance = 0;  ///< Temporal.
    double pattern = 0;   ///< The deviation between neighbouring pixels that stays.
};

/// Hot and dead pixels would swamp a plain deviation, and whole counts make a robust one coarse.
double trimmed_deviation(Values values) {
    const double centre = median(values);
    const double limit = 6 * (robust_deviation(values) + 0.5);
    std::erase_if(values, [&](double value) { return std::abs(value - centre) > limit; });
    return deviation(values);
}

Pair compare(const Values& first, const Values& second, int columns) {
    Values changes(first.size());
    Values steps;
    for (std::size_t i = 0; i < first.size(); ++i) {
        changes[i] = first[i] - second[i];
        // Diagonal neighbours, so that the patterns of both rows and columns count.
        if (const std::size_t next = i + columns + 1; next < first.size() && next % columns != 0)
            steps.push_back((first[next] + second[next] - first[i] - second[i]) / 2);
    }
    const double variance = std::pow(trimmed_deviation(changes), 2) / 2;
    return {0, (mean(first) + mean(second)) / 2, variance,
            std::sqrt(std::max(0.0, (std::pow(trimmed_deviation(steps), 2) - variance) / 2))};
}

class HeadExamination final : public Examination {
public:
    HeadExamination(const Connection& connection, Profile profile)
        : connection_(connection), profile_(std::move(profile)) {}

    void on_white(const Connection::Lease& lease) override {
        const HeadParts parts(lease.rig().device());
        const drivers::Strobe middle = parts.strobes[parts.strobes.size() / 2];
        saturation_ = parts.sensor.saturation;
        dark_ = take_pair(lease, parts.sensor, unlit(middle.exposure));
        ladder_.clear();
        for (int tenths = 1; tenths <= 12; ++tenths)
            ladder_.push_back(take_pair(lease, parts.sensor,
                                        strobe_for(middle.led, microseconds(middle.pulse) * tenths / 10)));
        std::erase_if(ladder_, [&](const Pair& pair) {
            return !(pair.level - dark_.level > 0.05 * saturation_ && pair.level < 0.9 * saturation_);
        });

        repeatability_.clear();
        for (const drivers::Strobe& strobe : parts.strobes) {
            Values signals(static_cast<std::size_t>(profile_.number("repeats")));
            take_frames(lease.rig(), std::vector(signals.size(), strobe), lease.cancellation().get_token(),
                        [&](std::size_t step, std::span<std::uint16_t> frame) {
                            signals[step] = calibration::mean_level<std::uint16_t>(frame) - dark_.level;
                        });
            repeatability_.push_back(100 * deviation(signals) / mean(signals));
        }
    }

    Findings finish(const Connection::Lease& lease,
                    const std::shared_ptr<const Calibration>& calibration) override {
        const HeadCalibration& head = *calibration->head();
        Findings findings;
        judge_sensor(findings);
        judge_light(findings, head);

        CaptureData capture{.calibration = calibration};
        with_retries([&] {
            connection_.technique().acquire(lease.rig(), {lease.cancellation().get_token()}, 1, capture);
        });
        const GeometryFit fit = fit_geometry({capture.image.value().cube()});
        Values errors(fit.bands.size());
        std::ranges::transform(fit.bands, errors.begin(), &BandGeometry::registration_before_px);
        findings.tests.push_back(judge_worst("registration_px", errors, head.axis));
        findings.figures.push_back(
            {report::line_plot("Wavelength (nm)", "RMS (px)", {report::Series{"", head.axis.values, errors}}),
             "Registration: each band's dots against the middle band's, in a new capture."});
        return findings;
    }

private:
    static Pair take_pair(const Connection::Lease& lease, const drivers::Sensor& sensor,
                          drivers::Strobe strobe) {
        const int columns = std::min(patch_side, sensor.width);
        const int rows = std::min(patch_side, sensor.height);
        std::array<Values, 2> patches;
        const auto used =
            take_frames(lease.rig(), {strobe, strobe}, lease.cancellation().get_token(),
                        [&](std::size_t step, std::span<std::uint16_t> frame) {
                            patches.at(step).clear();
                            for (std::size_t row = (sensor.height - rows) / 2;
                                 std::ssize(patches.at(step)) < std::ptrdiff_t{rows} * columns; ++row)
                                std::ranges::copy(
                                    frame.subspan(row * sensor.width + (sensor.width - columns) / 2, columns),
                                    std::back_inserter(patches.at(step)));
                        });
        Pair pair = compare(patches[0], patches[1], columns);
        pair.pulse_us = microseconds(used.front().pulse);
        return pair;
    }

    TestResult judge_worst(const std::string& name, const Values& values, const Axis& axis) const {
        const auto worst = std::ranges::max_element(values);
        return profile_.judge(name, *worst,
                              fmt::format("worst at {:g} nm", axis.values[worst - values.begin()]));
    }

    void judge_sensor(Findings& findings) const {
        Values pulses;
        Values signals;
        Values variances;
        Values weights;
        for (const Pair& pair : ladder_) {
            pulses.push_back(pair.pulse_us);
            signals.push_back(pair.level - dark_.level);
            variances.push_back(pair.variance - dark_.variance);
            weights.push_back(1 / std::pow(signals.back(), 2));
        }
        if (ladder_.size() < 4)
            fail(ErrorCode::calibration,
                 "the white gives too few levels to test the sensor on; lengthen the strobe time");
        const auto unclipped = std::max<std::size_t>(3, std::ranges::count_if(ladder_, [&](const Pair& pair) {
                                                         return pair.level < 0.7 * saturation_;
                                                     }));
        const calibration::Line transfer =
            calibration::fit_line(std::span(signals).first(unclipped), variances);
        const calibration::Line response = calibration::fit_line(pulses, signals, weights);
        Values errors(signals.size());
        std::ranges::transform(signals, pulses, errors.begin(), [&](double signal, double pulse) {
            return 100 * (signal / response(pulse) - 1);
        });
        const std::size_t half = ladder_.size() / 2;

        findings.tests = {profile_.judge("gain_counts_per_electron", transfer.slope),
                          profile_.judge("dark_noise_percent", 100 * std::sqrt(dark_.variance) / saturation_,
                                         fmt::format("{:.2f} counts", std::sqrt(dark_.variance))),
                          profile_.judge("linearity_error_percent",
                                         std::abs(std::ranges::max(
                                             errors, {}, [](double error) { return std::abs(error); })),
                                         "of sensor and LED together"),
                          profile_.judge("dark_nonuniformity_percent", 100 * dark_.pattern / saturation_,
                                         fmt::format("{:.2f} counts", dark_.pattern)),
                          profile_.judge("gain_nonuniformity_percent",
                                         100 *
                                             std::sqrt(std::max(0.0, std::pow(ladder_[half].pattern, 2) -
                                                                         std::pow(dark_.pattern, 2))) /
                                             signals[half])};
        const Values ends{signals.front(), signals.back()};
        findings.figures.push_back(
            {report::line_plot("Signal (counts)", "Variance (counts²)",
                               {report::Series{"measured", signals, variances},
                                report::Series{"fit", ends, {transfer(ends[0]), transfer(ends[1])}, true}}),
             "Photon transfer, whose slope is the gain."});
        findings.figures.push_back(
            {report::line_plot("Signal (counts)", "Error (%)", {report::Series{"", signals, errors}}),
             "Linearity against the strobe time."});
    }

    void judge_light(Findings& findings, const HeadCalibration& head) const {
        Values falloffs;
        for (const BandCalibration& band : head.bands) {
            const Values map = records::white_map(head, band).values;
            falloffs.push_back(100 * (1 - quantile(map, 0) / quantile(map, 1)));
        }
        findings.tests.push_back(judge_worst("light_falloff_percent", falloffs, head.axis));
        findings.tests.push_back(
            profile_.judge("defective_pixels_percent",
                           100.0 * static_cast<double>(head.defects.pixels.size()) / head.width / head.height,
                           fmt::format("{} pixels", head.defects.pixels.size())));
        findings.tests.push_back(judge_worst("led_repeatability_percent", repeatability_, head.axis));
        findings.figures.push_back({report::line_plot("Wavelength (nm)", "Deviation (%)",
                                                      {report::Series{"", head.axis.values, repeatability_}}),
                                    "Each LED's repeatability from strobe to strobe."});
    }

    const Connection& connection_;
    Profile profile_;
    double saturation_ = 0;
    Pair dark_;
    std::vector<Pair> ladder_;
    Values repeatability_;
};

}  // namespace

std::unique_ptr<Examination> examine_head(const Connection& connection, Profile profile) {
    return std::make_unique<HeadExamination>(connection, std::move(profile));
}

}  // namespace albedo::qualification
