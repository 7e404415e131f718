#include "drivers/rig/stepped_head.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "core/fail.hpp"
#include "drivers/transports/dialogue.hpp"

namespace albedo::drivers {
namespace {

using namespace std::chrono_literals;
using Clock = Deadline::Clock;

/// A trigger that the camera missed shows only as silence, and is worth trying again.
constexpr auto frame_time = 3s;

class SteppedHead final : public Device, Camera, Light {
public:
    SteppedHead(std::unique_ptr<Device> camera, std::vector<std::unique_ptr<Device>> lights,
                std::vector<WiredBand> bands)
        : camera_(std::move(camera)),
          imager_(*camera_->imager()),
          lights_(std::move(lights)),
          bands_(std::move(bands)),
          rested_at_(bands_.size()) {
        for (const WiredBand& band : bands_) {
            const PulseLimits limits = limits_of(band);
            const Microseconds longest = std::min(limits.longest, sensor().max_exposure - 2 * limits.delay);
            if (band.white_pulse < limits.shortest || band.white_pulse > longest)
                fail(ErrorCode::usage, "at {:g} nm the pulse must be from {} to {} us",
                     band.channel.wavelength_nm, limits.shortest.count(), longest.count());
            leds_.push_back(
                {band.channel.wavelength_nm, limits.shortest, longest, band.white_pulse, limits.max_duty});
        }
    }

    Description description() const override {
        Description result = camera_->description();
        result.wired_by_hand = true;
        for (const WiredBand& band : bands_) {
            const Description light = lights_[band.light]->description();
            result.settings +=
                fmt::format("; {:g} nm on channel {} of {} {} at {:g}% of {:g} A", band.channel.wavelength_nm,
                            band.channel.number, light.model, light.serial, band.channel.level_percent,
                            band.channel.rating_amps);
        }
        return result;
    }

    double temperature_celsius(const Deadline& deadline) override {
        return camera_->temperature_celsius(deadline);
    }
    Camera* camera() override { return this; }
    Light* light() override { return this; }

private:
    Lamp& lamp_of(std::size_t light) const { return *lights_[light]->lamp(); }
    PulseLimits limits_of(const WiredBand& band) const { return lamp_of(band.light).limits(band.channel); }

    std::vector<Led> leds() const override { return leds_; }
    Sensor sensor() const override { return imager_.sensor(); }

    void load(std::span<Strobe> sequence, const Deadline& deadline) override {
        sequence_.clear();
        for (Strobe& strobe : sequence) {
            if (strobe.led < no_led || strobe.led >= std::ssize(bands_))
                fail(ErrorCode::usage, "the rig has no LED {}", strobe.led);
            const bool lit = strobe.led != no_led;
            strobe.pulse = lit ? applied_pulse(strobe.led, strobe.pulse, deadline) : 0us;
            const Microseconds needed = lit ? strobe.pulse + 2 * limits_of(bands_[strobe.led]).delay : 0us;
            strobe.exposure = imager_.set_exposure(
                std::clamp(std::max(strobe.exposure, needed), sensor().min_exposure, sensor().max_exposure),
                deadline);
            // A camera that rounds down would cut the pulse short.
            for (auto more = 1us; strobe.exposure < needed && more < 1ms; more *= 2)
                strobe.exposure = imager_.set_exposure(needed + more, deadline);
            if (lit && limits_of(bands_[strobe.led]).gated)
                strobe.pulse = std::min(strobe.exposure, leds_[strobe.led].max_pulse);
        }
        sequence_.assign(sequence.begin(), sequence.end());
    }

    /// A light setup's gain is read off the pulse, so that must be the one that the controller really gives.
    Microseconds applied_pulse(int led, Microseconds wanted, const Deadline& deadline) {
        const WiredBand& band = bands_[led];
        const Microseconds pulse = std::clamp(wanted, leds_[led].min_pulse, leds_[led].max_pulse);
        if (limits_of(band).gated) return pulse;
        if (const auto known = rounded_.find({led, pulse}); known != rounded_.end()) return known->second;
        Microseconds applied{};
        try {
            applied = lamp_of(band.light).select(band.channel, pulse, deadline);
        } catch (const Error&) {
            off(deadline);
            throw;
        }
        lamp_of(band.light).off(deadline);
        return rounded_[{led, pulse}] = rounded_[{led, applied}] = applied;
    }

    /// Each has its own time, so that a light that cannot be reached does not keep the others on.
    void off(const Deadline& /*deadline*/) override {
        std::optional<Error> failure;
        for (std::size_t light = 0; light < lights_.size(); ++light) {
            try {
                lamp_of(light).off(Deadline(2s));
            } catch (const Error& error) {
                failure = Error(error.code(),
                                fmt::format("{}: {}", lights_[light]->description().serial, error.what()));
            }
        }
        if (failure) throw Error(*failure);
        selected_.reset();
    }

    void start(TriggerSource source, std::size_t count, const Deadline& deadline) override {
        if (count == 0 || count > sequence_.size())
            fail(ErrorCode::usage, "{} steps were asked for, and {} are loaded", count, sequence_.size());
        if (source == TriggerSource::line && !camera_->description().trigger_line)
            fail(ErrorCode::usage, "the camera has no trigger line");
        imager_.start(TriggerSource::software, deadline);
        source_ = source;
        count_ = count;
        due_ = step_ = strobes_ = 0;
        if (source == TriggerSource::line) begin();
    }

    void trigger(const Deadline& /*deadline*/) override {
        if (count_ == 0 || source_ != TriggerSource::software)
            fail(ErrorCode::usage, "it was not started for a software trigger");
        begin();
    }

    void begin() {
        due_ = count_;
        step_ = 0;
        ++triggers_;
    }

    void stop(const Deadline& deadline) override {
        count_ = due_ = 0;
        if (selected_) off(deadline);
        imager_.stop(deadline);
    }

    FrameTag next_frame(std::span<std::uint16_t> pixels, const Deadline& deadline) override {
        deadline.throw_if_cancelled();
        if (step_ >= due_) fail(ErrorCode::timeout, "no frame is due; trigger it first");
        const Strobe strobe = prepare(sequence_[step_], deadline);
        const std::uint32_t counter = step_ == 0 && source_ == TriggerSource::line
                                          ? await_edge(pixels, deadline)
                                          : snap(pixels, strobe.exposure, deadline);
        if (strobe.led != no_led) {
            // The controller ignores a trigger that comes too soon, and the frame would be dark.
            rested_at_[strobe.led] =
                Clock::now() + std::chrono::ceil<Microseconds>(strobe.pulse / leds_[strobe.led].max_duty);
            lamp_of(bands_[strobe.led].light).confirm(deadline);
            ++strobes_;
        }
        if (step_ + 1 == due_) check_none_left(pixels.size(), deadline);
        return {{triggers_, step_++, counter}, strobe, strobes_};
    }

    /// After one frame too many, each step gets the frame of the step before, with ids that look right. That
    /// shows only in a frame that is left over at the end.
    void check_none_left(std::size_t pixels, const Deadline& deadline) {
        spare_.resize(pixels);
        try {
            imager_.next_frame(spare_, deadline.within(3 * std::exchange(longest_wait_, {}) / 2));
        } catch (const Error& error) {
            if (error.code() == ErrorCode::timeout) return;
            throw;
        }
        fail(ErrorCode::capture, "the camera sent more frames than it was triggered for");
    }

    /// Returns what the camera and the light have acknowledged.
    Strobe prepare(Strobe strobe, const Deadline& deadline) {
        const WiredBand* band = strobe.led == no_led ? nullptr : &bands_[strobe.led];
        if (selected_ && (!band || band->light != selected_)) {
            lamp_of(*selected_).off(deadline);
            selected_.reset();
        }
        strobe.exposure = imager_.set_exposure(strobe.exposure, deadline);
        if (!band) return strobe;
        selected_ = band->light;
        strobe.pulse = lamp_of(band->light).select(band->channel, strobe.pulse, deadline);
        pause_until(rested_at_[strobe.led], deadline);
        return strobe;
    }

    std::uint32_t snap(std::span<std::uint16_t> pixels, Microseconds exposure, const Deadline& deadline) {
        const auto triggered_at = Clock::now();
        imager_.trigger(deadline);
        try {
            const std::uint32_t id = imager_.next_frame(pixels, deadline.within(exposure + frame_time));
            longest_wait_ = std::max(longest_wait_, Clock::now() - triggered_at);
            if (std::exchange(restarted_, false)) id_offset_ = last_counter_ + 1 - id;
            return last_counter_ = id + id_offset_;
        } catch (const Error& error) {
            if (error.code() != ErrorCode::timeout || deadline.passed()) throw;
            const int led = sequence_[step_].led;
            fail(ErrorCode::capture, "no frame came for {}; check the camera's link and its trigger",
                 led == no_led ? "the dark" : fmt::format("{:g} nm", leds_[led].wavelength_nm));
        }
    }

    /// The other steps are triggered by software. The restart drops a frame from any further edge.
    std::uint32_t await_edge(std::span<std::uint16_t> pixels, const Deadline& deadline) {
        imager_.start(TriggerSource::line, deadline);
        imager_.next_frame(pixels, deadline);
        imager_.start(TriggerSource::software, deadline);
        restarted_ = true;
        return ++last_counter_;
    }

    std::unique_ptr<Device> camera_;
    Imager& imager_;
    std::vector<std::unique_ptr<Device>> lights_;
    std::vector<WiredBand> bands_;
    std::vector<Led> leds_;
    std::vector<Clock::time_point> rested_at_;
    std::map<std::pair<int, Microseconds>, Microseconds> rounded_;
    std::optional<std::size_t> selected_;

    std::vector<Strobe> sequence_;
    TriggerSource source_ = TriggerSource::software;
    std::size_t count_ = 0;
    std::size_t due_ = 0;
    std::uint32_t step_ = 0;
    std::uint32_t triggers_ = 0;
    std::uint32_t strobes_ = 0;
    std::uint32_t last_counter_ = 0;
    std::uint32_t id_offset_ = 0;
    bool restarted_ = false;
    Clock::duration longest_wait_{};
    std::vector<std::uint16_t> spare_;
};

}  // namespace

std::unique_ptr<Device> make_stepped_head(std::unique_ptr<Device> camera,
                                          std::vector<std::unique_ptr<Device>> lights,
                                          std::vector<WiredBand> bands) {
    return std::make_unique<SteppedHead>(std::move(camera), std::move(lights), std::move(bands));
}

}  // namespace albedo::drivers
