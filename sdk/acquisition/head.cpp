// Calibration and capture on a multispectral head.
#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "calibration/band_identity.hpp"
#include "calibration/correction.hpp"
#include "calibration/dots.hpp"
#include "calibration/geometry.hpp"
#include "core/buffer_pool.hpp"
#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "sdk/acquisition/technique.hpp"
#include "sdk/measurement/certificates.hpp"

namespace albedo::acquisition {
namespace {

using drivers::Strobe;

constexpr double valid_seconds = 24 * 3600;
constexpr double tolerance_kelvin = 5;

/// Shares of the white's signal: a lit frame has more, even of an empty tray, and a dark plate has less.
constexpr double least_lit = 0.002;
constexpr double brightest_dark = 0.3;

/// Of the sensor's range.
constexpr double weakest_white = 0.05;

/// Of a band's pixels.
constexpr double most_invalid = 0.02;

struct HeadParts {
    drivers::Description description;
    drivers::Sensor sensor;
    std::vector<Strobe> strobes;  ///< By rising wavelength.
    Axis axis = Axis();

    std::size_t pixels() const { return Region{0, 0, sensor.width, sensor.height}.pixels(); }
};

class HeadReferencing final : public Referencing {
public:
    HeadReferencing(const HeadParts& parts, const CalibrationOptions& options)
        : parts_(parts),
          options_(options),
          plates_(plate_reflectance(options.certificates, parts.axis)),
          pitch_mm_(options.dot_pitch_mm != 0 ? options.dot_pitch_mm : parts.sensor.dot_pitch_mm),
          head_{parts.sensor.width, parts.sensor.height, parts.axis,
                std::vector<BandCalibration>(parts.axis.size())},
          whites_(parts.axis.size()),
          offsets_(parts.axis.size()) {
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
        std::vector steps{prompt(Reference::white, "white"), prompt(Reference::dark, "dark"),
                          prompt(Reference::dots, "dotted")};
        for (std::size_t number = 1; number <= known_tiles_.size(); ++number)
            steps.push_back(
                {Reference::tile, fmt::format("Put tile {} under the middle of the head.", number)});
        return steps;
    }

    void measure(Reference reference, Rig& rig, const std::stop_token& cancel) override {
        present(rig, reference, cancel);
        std::vector<std::vector<Point>> dots;
        std::vector<double> tile;
        for (std::size_t band = 0; band < head_.bands.size(); ++band) {
            concerning(fmt::format("at {:g} nm", parts_.axis.values[band]), [&] {
                if (reference == Reference::white) take_white(band, rig, cancel);
                if (reference == Reference::dark) take_dark(band, rig, cancel);
                if (reference == Reference::dots)
                    dots.push_back(
                        calibration::find_dots(take_image(band, rig, cancel), head_.width, head_.height));
                if (reference == Reference::tile) tile.push_back(middle_of(take_image(band, rig, cancel)));
            });
            if (options_.progress)
                options_.progress(static_cast<double>(band + 1) / static_cast<double>(head_.bands.size()));
        }
        if (reference == Reference::tile) add_tile(std::move(tile));
        if (reference == Reference::dark) whites_.clear();
        if (reference == Reference::dots)
            geometry_ = calibration::fit_geometry(dots, head_.width, head_.height, pitch_mm_);
    }

    Calibration finish() override {
        CalibrationInfo info{.expires = valid_seconds,
                             .mm_per_pixel = geometry_.mm_per_pixel,
                             .residual_px = geometry_.residual_px};
        for (std::size_t band = 0; band < head_.bands.size(); ++band) {
            head_.bands[band].warp = std::move(geometry_.warps[band]);
            info.invalid += head_.bands[band].flat_field.invalid_count();
        }
        return {info, {}, tolerance_kelvin, std::move(head_)};
    }

private:
    /// Averages the lit frames of a sequence, and gives the mean level of each of its frames.
    calibration::Reference average(const std::vector<Strobe>& sequence, Rig& rig,
                                   const std::stop_token& cancel, std::vector<double>& levels) {
        calibration::Average sum(parts_.pixels(), parts_.sensor.saturation);
        frame_.resize(parts_.pixels());
        levels.clear();
        rig.expose(
            sequence, {cancel}, [&](std::size_t) { return std::span(frame_); },
            [&](std::size_t step) {
                levels.push_back(calibration::mean_level<std::uint16_t>(frame_));
                if (sequence[step].led != drivers::no_led) sum.add<std::uint16_t>(frame_);
            });
        return std::move(sum).result();
    }

    void take_white(std::size_t band, Rig& rig, const std::stop_token& cancel) {
        const Strobe strobe = head_.bands[band].strobe = rig.load({parts_.strobes[band]}, cancel).front();
        std::vector<Strobe> sequence(options_.frames, strobe);
        sequence.push_back({drivers::no_led, {}, strobe.exposure});
        with_retries([&] {
            std::vector<double> levels;
            whites_[band] = average(sequence, rig, cancel, levels);
            offsets_[band] = levels.back();
            const auto [dimmest, brightest] = std::ranges::minmax(std::span(levels).first(options_.frames));
            const double signal = brightest - offsets_[band];
            if (signal < weakest_white * parts_.sensor.saturation)
                fail(ErrorCode::calibration,
                     "the white gives only {:.0f} counts; check that the white plate is in place, and that "
                     "the LED lights",
                     signal);
            if (brightest - dimmest > 0.02 * signal)
                fail(ErrorCode::capture, "the light varies by over 2% between frames; check the LED");
            head_.bands[band].unlit_level = offsets_[band] + least_lit * signal;
        });
        const auto saturated = count_nan(whites_[band].mean);
        if (const double share = static_cast<double>(saturated) / static_cast<double>(parts_.pixels());
            share > most_invalid)
            fail(ErrorCode::calibration,
                 "{:.0f}% of the white's pixels saturate; shorten the LED's strobe time", 100 * share);
    }

    void take_dark(std::size_t band, Rig& rig, const std::stop_token& cancel) {
        std::vector<double> levels;
        calibration::Reference dark;
        with_retries([&] {
            dark = average(std::vector(options_.frames, head_.bands[band].strobe), rig, cancel, levels);
        });
        const double share = (std::ranges::max(levels) - offsets_[band]) /
                             (calibration::median_level(whites_[band].mean) - offsets_[band]);
        if (share > brightest_dark)
            fail(ErrorCode::calibration,
                 "the dark is {:.0f}% as bright as the white; check that the dark plate is in place",
                 100 * share);
        auto& field = head_.bands[band].flat_field =
            calibration::sensor_flat_field(whites_[band], dark, parts_.sensor.saturation);
        field.white_reflectance = plates_.white[band];
        field.dark_reflectance = plates_.dark[band];
        if (const double invalid =
                static_cast<double>(field.invalid_count()) / static_cast<double>(parts_.pixels());
            invalid > most_invalid)
            fail(ErrorCode::calibration,
                 "in {:.0f}% of the pixels the white is not clearly above the dark; check that each plate "
                 "fills the view",
                 100 * invalid);
    }

    /// Flat-fielded, and valid until the next.
    std::span<const float> take_image(std::size_t band, Rig& rig, const std::stop_token& cancel) {
        with_retries([&] {
            rig.expose(
                {head_.bands[band].strobe}, {cancel}, [&](std::size_t) { return std::span(frame_); },
                [](std::size_t) {});
        });
        image_.resize(parts_.pixels());
        calibration::correct({head_.width,
                              head_.height,
                              std::span<const std::uint16_t>(frame_),
                              head_.bands[band].flat_field,
                              {}},
                             {0, 0, head_.width, head_.height}, image_);
        return image_;
    }

    double middle_of(std::span<const float> image) const {
        std::vector<double> values;
        for (std::size_t y = 3 * head_.height / 8; y < 5 * static_cast<std::size_t>(head_.height) / 8; ++y)
            std::ranges::copy(image.subspan(y * head_.width + 3 * head_.width / 8, head_.width / 4),
                              std::back_inserter(values));
        return median(std::move(values));
    }

    void add_tile(std::vector<double> tile) {
        calibration::Tiles measured = measured_tiles_;
        measured.push_back(std::move(tile));
        if (measured.size() == known_tiles_.size())
            calibration::check_band_identity(parts_.axis, known_tiles_, measured);
        measured_tiles_ = std::move(measured);
    }

    HeadParts parts_;
    CalibrationOptions options_;
    PlateReflectance plates_;
    double pitch_mm_;
    HeadCalibration head_;
    std::vector<calibration::Reference> whites_;
    std::vector<double> offsets_;
    calibration::Geometry geometry_;
    calibration::Tiles known_tiles_;
    calibration::Tiles measured_tiles_;
    std::vector<std::uint16_t> frame_;
    std::vector<float> image_;
};

class HeadTechnique final : public Technique {
public:
    explicit HeadTechnique(drivers::Device& device)
        : parts_{device.description(), device.camera()->sensor()} {
        const std::vector<drivers::Led> leds = device.light()->leds();
        std::vector<int> order(leds.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](int index) { return leds[index].wavelength_nm; });
        parts_.axis.unit = AxisUnit::nanometre;
        for (const int index : order) {
            parts_.strobes.push_back({index, leds[index].white_pulse, leds[index].white_pulse});
            parts_.axis.values.push_back(leds[index].wavelength_nm);
        }
        if (parts_.sensor.saturation == 0 ||
            std::ranges::adjacent_find(parts_.axis.values) != parts_.axis.values.end())
            fail(ErrorCode::device,
                 "the device declares no saturation level, or one wavelength twice; update its firmware");
    }

    Settings settings() const override {
        std::vector<long> pulses(parts_.strobes.size());
        std::ranges::transform(parts_.strobes, pulses.begin(),
                               [](const Strobe& each) { return each.pulse.count(); });
        return {{"frame size", fmt::format("{} x {}", parts_.sensor.width, parts_.sensor.height)},
                {"saturation level", std::to_string(parts_.sensor.saturation)},
                {"list of bands", fmt::format("{} nm", fmt::join(parts_.axis.values, ", "))},
                {"list of strobe times", fmt::format("{} us", fmt::join(pulses, ", "))}};
    }

    std::unique_ptr<Referencing> begin(const CalibrationOptions& options) const override {
        return std::make_unique<HeadReferencing>(parts_, options);
    }

    /// The longest wavelength comes first and last, since seeds show best in it. The dark step before the
    /// last shows a sequence that is a step out, whatever the device's counters say.
    void acquire(Rig& rig, const Start& start, int /*scans*/, CaptureData& capture) const override {
        const std::vector<BandCalibration>& bands = capture.calibration->head()->bands;
        const std::size_t count = bands.size();
        std::vector<Strobe> sequence(count);
        std::ranges::transform(bands, sequence.rbegin(), &BandCalibration::strobe);
        sequence.push_back({drivers::no_led, {}, bands.front().strobe.exposure});
        sequence.push_back(bands.back().strobe);

        const auto counts = pool_.take<std::uint16_t>((count + 1) * parts_.pixels());
        const auto frame = [&](std::size_t step) {
            return std::span(counts.get() + (step < count ? count - 1 - step : count) * parts_.pixels(),
                             parts_.pixels());
        };
        capture.info.trigger = rig.expose(sequence, start, frame, [&](std::size_t step) {
            const std::size_t band = step < count ? count - 1 - step : step == count ? 0 : count - 1;
            const bool lit = calibration::mean_level<std::uint16_t>(frame(step)) >= bands[band].unlit_level;
            if (lit && step == count)
                fail(ErrorCode::capture,
                     "the frame without an LED has light; the LEDs are a step out, or room light leaks in");
            if (!lit && step != count)
                fail(ErrorCode::capture, "the frame at {:g} nm is unlit; check that LED",
                     parts_.axis.values[band]);
        });
        capture.counts = counts;
        capture.image = calibrated_image(capture.calibration, counts);
    }

    /// Nobody lays seeds down again to within half a pixel.
    bool alike(const std::vector<Seed>& before, const std::vector<Seed>& now) const override {
        return std::ranges::equal(before, now, [](const Seed& a, const Seed& b) {
            return std::hypot(a.centre.x - b.centre.x, a.centre.y - b.centre.y) < 0.5;
        });
    }

private:
    HeadParts parts_;
    BufferPool pool_{2};
};

}  // namespace

std::unique_ptr<Technique> head_technique(drivers::Device& device) {
    return std::make_unique<HeadTechnique>(device);
}

}  // namespace albedo::acquisition
