// The steps of a head's calibration.
#include <algorithm>
#include <cmath>
#include <map>

#include "calibration/band_identity.hpp"
#include "calibration/correction.hpp"
#include "calibration/dots.hpp"
#include "calibration/geometry.hpp"
#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "sdk/acquisition/plate_checks.hpp"
#include "sdk/measurement/certificates.hpp"

namespace albedo::acquisition {
namespace {

using drivers::Strobe;
using Frame = std::span<std::uint16_t>;

constexpr double valid_seconds = 24 * 3600;
constexpr double tolerance_kelvin = 5;

/// A share of the white's signal: a lit frame has more, even of an empty tray.
constexpr double least_lit = 0.002;

/// Of a band's pixels.
constexpr double most_invalid = 0.02;

/// Multiples of the white's pulse at which the response is measured: on the white, and on the dark plate.
constexpr std::array shorter_pulses{0.25, 0.5};
constexpr std::array longer_pulses{2.0, 4.0, 8.0, 12.0, 16.0};
constexpr double longest_pulse_us = 500'000;

constexpr float invalid = std::numeric_limits<float>::quiet_NaN();

class HeadReferencing final : public Referencing {
public:
    HeadReferencing(const HeadParts& parts, const CalibrationOptions& options, Precedent last)
        : parts_(parts),
          options_(options),
          last_(std::move(last)),
          plates_(plate_reflectance(options.certificates, parts.axis)),
          pitch_mm_(options.certificates.dot_pitch_mm != 0 ? options.certificates.dot_pitch_mm
                                                           : parts.sensor.dot_pitch_mm),
          head_{parts.sensor.width, parts.sensor.height, parts.axis,
                std::vector<BandCalibration>(parts.axis.size())},
          whites_(parts.axis.size()),
          gains_(parts.axis.size()) {
        if (options.frames < 2 || options.frames > 60)
            fail(ErrorCode::usage, "average 2 to 60 frames, not {}", options.frames);
        if (!(pitch_mm_ > 0 && pitch_mm_ < 1000))
            fail(ErrorCode::usage,
                 "give the distance between the centres of the plate's dots, in mm, with --dot-pitch");
        for (const Spectrum& tile : options.tiles) known_tiles_.push_back(tile_reflectance(tile, parts.axis));
        if (!known_tiles_.empty()) calibration::check_tiles(parts.axis, known_tiles_);
    }

    std::vector<Prompt> prompts() const override {
        const auto prompt = [&](Reference reference, std::string_view plate) {
            return prompt_for(reference, has_own(parts_.description, reference),
                              fmt::format("Put the {} plate under the head.", plate));
        };
        std::vector steps{prompt(Reference::white, "white"), prompt(Reference::dark, "dark")};
        if (!last_.renews || has_own(parts_.description, Reference::dots))
            steps.push_back(prompt(Reference::dots, "dotted"));
        for (std::size_t number = 1; number <= known_tiles_.size(); ++number)
            steps.push_back(
                {Reference::tile, fmt::format("Put tile {} under the middle of the head.", number)});
        return steps;
    }

    void measure(Reference reference, Rig& rig, const std::stop_token& cancel) override {
        rig_ = &rig;
        cancel_ = cancel;
        present(rig, reference, cancel);
        if (reference == Reference::white) take_white();
        if (reference == Reference::dark) take_dark();
        if (reference == Reference::dots) take_dots();
        if (reference == Reference::tile) take_tile();
    }

    Calibration finish() override {
        if (head_.bands.front().warp.shift_x.empty()) keep_last_geometry();
        info_.expires = valid_seconds;
        info_.mended = head_.defects.pixels.size();
        info_.figures.insert({{"mm_per_pixel", info_.mm_per_pixel},
                              {"residual_px", info_.residual_px},
                              {"mended_pixels", static_cast<double>(info_.mended)}});
        for (std::size_t band = 0; band < head_.bands.size(); ++band) {
            info_.invalid += head_.bands[band].flat_field.invalid_count();
            for (const auto& [pulse, gain] : gains_[band]) {
                head_.bands[band].response.pulses_us.push_back(pulse);
                head_.bands[band].response.gains.push_back(gain);
            }
        }
        return {info_, {}, tolerance_kelvin, std::move(head_)};
    }

private:
    calibration::Plane plane(std::span<const float> values) const {
        return {values, head_.width, head_.height};
    }
    double saturation() const { return parts_.sensor.saturation; }

    template <class Job>
    void each_band(const Job& job) {
        for (std::size_t band = 0; band < head_.bands.size(); ++band) {
            concerning(fmt::format("at {:g} nm", parts_.axis.values[band]), [&] { job(band); });
            if (options_.progress)
                options_.progress(static_cast<double>(band + 1) / static_cast<double>(head_.bands.size()));
        }
    }

    /// Also gives the mean level of each frame.
    calibration::Reference average(Strobe strobe, std::vector<double>& levels) {
        std::optional<calibration::Average> sum;
        levels.resize(options_.frames);
        take_frames(*rig_, std::vector(options_.frames, strobe), cancel_, [&](std::size_t step, Frame frame) {
            if (step == 0) sum.emplace(parts_.pixels(), saturation());
            levels[step] = calibration::mean_level<std::uint16_t>(frame);
            sum->add<std::uint16_t>(frame);
        });
        return std::move(*sum).result();
    }

    /// A band's strobes at those multiples of the white's pulse, as far as the LED can give them.
    std::vector<Strobe> ladder(std::size_t band, std::span<const double> multiples) {
        const Strobe white = head_.bands[band].strobe;
        std::vector<Strobe> steps;
        for (const double multiple : multiples)
            if (const double pulse_us = multiple * microseconds(white.pulse); pulse_us <= longest_pulse_us)
                steps.push_back(strobe_for(white.led, pulse_us));
        if (!steps.empty()) steps = rig_->load(std::move(steps), cancel_);
        steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
        std::erase(steps, white);
        return steps;
    }

    /// The mean level with the LEDs off, while the white is in view.
    double unlit_level(drivers::Microseconds exposure) const {
        return unlit_at_zero_ + head_.unlit_per_us * microseconds(exposure);
    }

    void look_without_light() {
        const std::vector<Strobe> applied = rig_->load(parts_.strobes, cancel_);
        longest_ = {};
        for (std::size_t band = 0; band < applied.size(); ++band) {
            longest_ = std::max(longest_, (head_.bands[band].strobe = applied[band]).exposure);
            for (const Strobe& step : ladder(band, longer_pulses))
                longest_ = std::max(longest_, step.exposure);
        }
        std::array<double, 2> levels{};
        const auto used =
            take_frames(*rig_, {unlit({}), unlit(longest_)}, cancel_, [&](std::size_t step, Frame frame) {
                levels.at(step) = calibration::mean_level<std::uint16_t>(frame);
            });
        shortest_ = used[0].exposure;
        head_.unlit_per_us = (levels[1] - levels[0]) / std::max(microseconds(longest_ - shortest_), 1.0);
        unlit_at_zero_ = levels[0] - head_.unlit_per_us * microseconds(shortest_);
        check_room_light(head_.unlit_per_us *
                         microseconds(std::ranges::max(applied, {}, &Strobe::exposure).exposure) /
                         saturation());
    }

    void look_at_white() {
        std::vector<WhiteLook> looks(head_.bands.size());
        std::vector<float> brightest;
        take_frames(*rig_, parts_.strobes, cancel_, [&](std::size_t band, Frame frame) {
            looks[band] = look_at(frame, unlit_level(head_.bands[band].strobe.exposure), saturation());
            if (std::ranges::max(std::span(looks).first(band + 1), {}, &WhiteLook::bright).bright ==
                looks[band].bright)
                brightest.assign(frame.begin(), frame.end());
        });
        check_white(parts_, looks, plane(brightest), std::ranges::min(plates_.white),
                    last_.calibration ? last_.calibration->info.figures : Figures());
        double& level = info_.figures["white_level"] = 0;
        for (std::size_t band = 0; band < looks.size(); ++band)
            level += (info_.figures[white_figure(parts_.axis.values[band])] = looks[band].bright) /
                     static_cast<double>(looks.size());
    }

    /// Of the middle band, frame by frame.
    std::vector<double> brightness() {
        const Strobe strobe = head_.bands[head_.bands.size() / 2].strobe;
        std::vector<double> signals(4);
        take_frames(*rig_, std::vector(signals.size(), strobe), cancel_, [&](std::size_t step, Frame frame) {
            signals[step] = calibration::mean_level<std::uint16_t>(frame) - unlit_level(strobe.exposure);
        });
        return signals;
    }

    void take_white() {
        look_without_light();
        look_at_white();
        const WarmUpWatch watch(*rig_, options_, brightness(), cancel_);
        each_band([&](std::size_t band) { take_white(band); });
        watch.check(brightness());
        if (options_.accept_marks) return;

        // Dirt shows best at one end of the spectrum.
        for (const std::size_t band : {std::size_t{0}, whites_.size() - 1}) {
            LargeVector<float> signal = whites_[band].mean;
            take_frames(*rig_, {unlit(head_.bands[band].strobe.exposure)}, cancel_,
                        [&](std::size_t, Frame frame) {
                            std::ranges::transform(whites_[band].mean, frame, signal.begin(),
                                                   [](float lit, float off) { return lit - off; });
                        });
            check_clean(plane(signal));
        }
    }

    void take_white(std::size_t band) {
        const Strobe strobe = head_.bands[band].strobe;
        std::vector<double> levels;
        whites_[band] = average(strobe, levels);
        const double signal = mean(levels) - unlit_level(strobe.exposure);
        if (std::ranges::max(levels) - std::ranges::min(levels) > 0.02 * signal)
            fail(ErrorCode::calibration,
                 "the light varies by over 2% between frames; check the LED and its power");
        head_.bands[band].unlit_level = unlit_level(strobe.exposure);
        head_.bands[band].least_light = least_lit * signal;

        gains_[band] = {{microseconds(strobe.pulse), 1}};
        if (const std::vector<Strobe> steps = ladder(band, shorter_pulses); !steps.empty())
            take_frames(*rig_, steps, cancel_, [&](std::size_t step, Frame frame) {
                const double light =
                    calibration::mean_level<std::uint16_t>(frame) - unlit_level(steps[step].exposure);
                // An LED may not rise at all in so short a time.
                if (light > 0.05 * signal) gains_[band][microseconds(steps[step].pulse)] = light / signal;
            });
    }

    void take_offsets() {
        std::vector<double> levels;
        LargeVector<float> brief = average(unlit(shortest_), levels).mean;
        LargeVector<float> lengthy = average(unlit(longest_), levels).mean;
        std::vector<float> signal(brief.size());
        std::ranges::transform(whites_[whites_.size() / 2].mean, brief, signal.begin(), std::minus());
        head_.defects = calibration::find_defects(plane(signal), lengthy, saturation());
        if (const double share =
                static_cast<double>(head_.defects.pixels.size()) / static_cast<double>(brief.size());
            share > most_invalid)
            fail(ErrorCode::calibration,
                 "{:.0f}% of the pixels are hot or dead; check that no light leaks in, and let the camera "
                 "cool",
                 100 * share);
        head_.defects.mend<float>(brief, invalid);
        head_.defects.mend<float>(lengthy, invalid);
        head_.offsets =
            calibration::fit_offsets(brief, microseconds(shortest_), lengthy, microseconds(longest_));
    }

    /// The mean counts above the offsets.
    template <class Sample>
    double signal_of(std::span<const Sample> frame, drivers::Microseconds exposure) const {
        std::vector<double> signals(std::min<std::size_t>(frame.size(), 16384));
        for (std::size_t probe = 0; probe < signals.size(); ++probe) {
            const std::size_t i = spread_index(probe, frame.size());
            signals[probe] = frame[i] - head_.offsets.at(i, microseconds(exposure));
        }
        std::erase_if(signals, [](double value) { return std::isnan(value); });
        return mean(signals);
    }

    void take_dark() {
        take_offsets();
        std::vector<double> excesses;
        each_band([&](std::size_t band) { excesses.push_back(take_dark(band)); });
        info_.figures["flare"] = excesses[excesses.size() / 2];
        whites_.clear();
    }

    /// Returns what the dark has beyond its certificate, as a share of the white.
    double take_dark(std::size_t band) {
        BandCalibration& fit = head_.bands[band];
        std::vector<double> levels;
        calibration::Reference dark = average(fit.strobe, levels);
        const double share = (mean(levels) - fit.unlit_level) / (fit.least_light / least_lit);
        const double certified = plates_.dark[band] / plates_.white[band];
        const bool compares = last_.calibration && band == whites_.size() / 2;
        check_dark(share, certified, compares ? last_.calibration->info.figures.at("flare") : not_a_number);

        for (calibration::Reference* each : {&dark, &whites_[band]})
            for (LargeVector<float>* values : {&each->mean, &each->error2})
                head_.defects.mend<float>(*values, invalid);
        fit.flat_field = calibration::sensor_flat_field(whites_[band], dark, saturation());
        fit.flat_field.white_reflectance = plates_.white[band];
        fit.flat_field.dark_reflectance = plates_.dark[band];
        if (const double lost =
                static_cast<double>(fit.flat_field.invalid_count()) / static_cast<double>(parts_.pixels());
            lost > most_invalid)
            fail(ErrorCode::calibration,
                 "in {:.0f}% of the pixels the white is not clearly above the dark; check that each plate "
                 "fills the view",
                 100 * lost);
        take_longer_pulses(band, dark);
        return share - certified;
    }

    /// The white would saturate, so the dark plate shows their light, unless it is too dark to show it to
    /// 0.3%.
    void take_longer_pulses(std::size_t band, const calibration::Reference& dark) {
        const Strobe strobe = head_.bands[band].strobe;
        gains_[band].erase(gains_[band].upper_bound(microseconds(strobe.pulse)), gains_[band].end());
        const double signal = signal_of<float>(dark.mean, strobe.exposure);
        const double error = std::sqrt(2 * calibration::mean_level<float>(dark.error2) / 16384);
        const std::vector<Strobe> steps = ladder(band, longer_pulses);
        if (steps.empty() || !(signal > 1 && error < 0.003 * signal)) return;
        take_frames(*rig_, steps, cancel_, [&](std::size_t step, Frame frame) {
            head_.defects.mend(frame, parts_.sensor.saturation);
            if (look_at(frame, 0, saturation()).bright < 0.8)
                gains_[band][microseconds(steps[step].pulse)] =
                    signal_of<std::uint16_t>(frame, steps[step].exposure) / signal;
        });
        if (!std::ranges::is_sorted(gains_[band], {}, [](const auto& entry) { return entry.second; }))
            fail(ErrorCode::calibration, "a longer strobe gives less light; check the LED and its power");
    }

    /// Flat-fielded, and valid until the next.
    calibration::Plane take_image(std::size_t band) {
        image_.resize(parts_.pixels());
        take_frames(*rig_, {head_.bands[band].strobe}, cancel_, [&](std::size_t, Frame frame) {
            head_.defects.mend(frame, parts_.sensor.saturation);
            calibration::correct({head_.width,
                                  head_.height,
                                  std::span<const std::uint16_t>(frame),
                                  head_.bands[band].flat_field,
                                  {}},
                                 {0, 0, head_.width, head_.height}, image_);
        });
        return plane(image_);
    }

    void take_dots() {
        const auto pattern = calibration::find_pattern(take_image(head_.bands.size() / 2));
        if (!pattern) refuse_as_dots(plane(image_));
        std::vector<std::vector<Point>> dots;
        each_band(
            [&](std::size_t band) { dots.push_back(calibration::find_dots(take_image(band), *pattern)); });
        const calibration::Geometry geometry(dots, head_.width, head_.height);
        calibration::CommonGrid grid = geometry.common_grid();
        for (std::size_t band = 0; band < dots.size(); ++band)
            head_.bands[band].warp = std::move(grid.warps[band]);
        head_.geometry = geometry.figures();
        info_.mm_per_pixel = pitch_mm_ / grid.pitch_px;
        info_.residual_px = geometry.figures().rms_after_px;
    }

    void keep_last_geometry() {
        for (std::size_t band = 0; band < head_.bands.size(); ++band)
            head_.bands[band].warp = last_.calibration->head()->bands[band].warp;
        info_.mm_per_pixel = last_.calibration->info.mm_per_pixel;
        info_.residual_px = last_.calibration->info.residual_px;
    }

    void take_tile() {
        calibration::Tiles measured = measured_tiles_;
        measured.emplace_back();
        each_band([&](std::size_t band) {
            const std::span<const float> image = take_image(band).values;
            std::vector<double> middle;
            for (std::size_t y = 3 * head_.height / 8; y < 5 * static_cast<std::size_t>(head_.height) / 8;
                 ++y)
                std::ranges::copy(image.subspan(y * head_.width + 3 * head_.width / 8, head_.width / 4),
                                  std::back_inserter(middle));
            measured.back().push_back(median(std::move(middle)));
        });
        if (measured.size() == known_tiles_.size())
            calibration::check_band_identity(parts_.axis, known_tiles_, measured);
        measured_tiles_ = std::move(measured);
    }

    HeadParts parts_;
    CalibrationOptions options_;
    Precedent last_;
    PlateReflectance plates_;
    double pitch_mm_;
    calibration::Tiles known_tiles_;

    // Of the step that is under way.
    Rig* rig_ = nullptr;
    std::stop_token cancel_;

    HeadCalibration head_;
    CalibrationInfo info_;
    std::vector<calibration::Reference> whites_;
    std::vector<std::map<double, double>> gains_;
    drivers::Microseconds shortest_{};
    drivers::Microseconds longest_{};
    double unlit_at_zero_ = 0;
    calibration::Tiles measured_tiles_;
    std::vector<float> image_;
};

}  // namespace

std::unique_ptr<Referencing> head_referencing(const HeadParts& parts, const CalibrationOptions& options,
                                              Precedent last) {
    return std::make_unique<HeadReferencing>(parts, options, std::move(last));
}

}  // namespace albedo::acquisition
