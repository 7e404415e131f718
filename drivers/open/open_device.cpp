#include "drivers/open/open_device.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "drivers/open/open_lamp.hpp"

namespace albedo::drivers {
namespace {

using wire::Type;

static_assert(std::endian::native == std::endian::little,
              "frames and scans are used as they come off the wire");

std::string text_of(const wire::Text& text) {
    std::string result(text.begin(), std::ranges::find(text, '\0'));
    std::ranges::replace_if(result, [](char c) { return c < ' ' || c > '~'; }, '?');
    return result;
}

std::uint32_t wire_time(Microseconds time) {
    return static_cast<std::uint32_t>(
        std::clamp<Microseconds::rep>(time.count(), 0, std::numeric_limits<std::uint32_t>::max()));
}

Strobe strobe_of(std::uint8_t led, std::uint32_t pulse_us, std::uint32_t exposure_us) {
    return {led == wire::no_led ? no_led : led, Microseconds(pulse_us), Microseconds(exposure_us)};
}

Sensor describe_sensor(Link& link, const Deadline& deadline) {
    const auto sensor = link.ask<wire::Sensor>(Type::describe_sensor, deadline);
    if (sensor.width == 0 || sensor.height == 0 ||
        std::size_t{sensor.width} * sensor.height > Sensor::most_pixels)
        fail(ErrorCode::device, "the device declares a sensor of {} x {}; update its firmware", sensor.width,
             sensor.height);
    return {sensor.width,
            sensor.height,
            sensor.saturation,
            Microseconds(sensor.min_exposure_us),
            Microseconds(sensor.max_exposure_us),
            sensor.dot_pitch_um / 1000.0};
}

Led describe_led(Link& link, std::uint8_t index, const Deadline& deadline) {
    const auto led = link.ask<wire::Led>(Type::describe_led, deadline, index);
    if (led.wavelength_pm == 0 || led.max_duty_permille == 0)
        fail(ErrorCode::device, "LED {} declares no wavelength or no duty limit; update the firmware", index);
    return {led.wavelength_pm / 1000.0, Microseconds(led.min_pulse_us), Microseconds(led.max_pulse_us),
            Microseconds(led.white_pulse_us), led.max_duty_permille / 1000.0};
}

Optics describe_optics(Link& link, bool lamp_switch, const Deadline& deadline) {
    const auto optics = link.ask<wire::Interferometer>(Type::describe_interferometer, deadline);
    Optics result{.points = optics.points,
                  .path_step_cm = optics.path_step_cm,
                  .lowest_per_cm = optics.lowest_per_cm,
                  .highest_per_cm = optics.highest_per_cm,
                  .double_sided = optics.sides == 2,
                  .directions = optics.directions,
                  .full_scale = static_cast<double>(optics.full_scale),
                  .scan_time = Microseconds(optics.scan_us),
                  .lamp_switch = lamp_switch};
    result.check();
    return result;
}

class OpenDevice final : public Device, Camera, Light, Spectrometer {
public:
    OpenDevice(const Tap::Connect& connect, Tap& tap, const Deadline& deadline)
        : link_(connect, tap), identity_(link_.ask<wire::Identity>(Type::hello, deadline)) {
        if (has(wire::has_camera)) sensor_ = describe_sensor(link_, deadline);
        if (has(wire::has_interferometer))
            optics_ = describe_optics(link_, has(wire::has_lamp_switch), deadline);
        for (std::uint8_t index = 0; index < identity_.leds; ++index)
            leds_.push_back(describe_led(link_, index, deadline));
        if (!has(wire::has_camera) && has(wire::has_trigger_line) && !leds_.empty())
            lamp_ = make_open_lamp(link_, leds_);
    }

    Description description() const override {
        Description result{text_of(identity_.serial),   text_of(identity_.model),
                           text_of(identity_.firmware), has(wire::is_simulated),
                           has(wire::has_trigger_line), has(wire::has_sample_changer)};
        if (has(wire::has_white_target)) result.own_targets.push_back(Target::white);
        if (has(wire::has_dark_target)) result.own_targets.push_back(Target::dark);
        if (has(wire::has_dot_target)) result.own_targets.push_back(Target::dots);
        return result;
    }

    double temperature_celsius(const Deadline& deadline) override {
        const std::int32_t reading = link_.ask<wire::Health>(Type::health, deadline).temperature_millicelsius;
        return reading == std::numeric_limits<std::int32_t>::min() ? not_a_number : reading / 1000.0;
    }

    void present(Target target, std::uint32_t position, const Deadline& deadline) override {
        if (!description().own_targets.empty())
            set(wire::Key::target, static_cast<std::uint32_t>(target), deadline);
        if (has(wire::has_sample_changer) && target == Target::sample)
            set(wire::Key::sample_position, position, deadline);
    }

    Camera* camera() override { return has(wire::has_camera) ? this : nullptr; }
    Light* light() override { return leds_.empty() ? nullptr : this; }
    Spectrometer* spectrometer() override { return has(wire::has_interferometer) ? this : nullptr; }
    Lamp* lamp() override { return lamp_.get(); }

private:
    bool has(wire::Capability capability) const { return (identity_.capabilities & capability) != 0; }

    void set(wire::Key key, std::uint32_t value, const Deadline& deadline) {
        const auto applied = link_.ask<wire::Setting>(Type::set, deadline, wire::Setting{key, value});
        if (applied.value != value)
            fail(ErrorCode::device, "setting {} was applied as {}, not {}; check the device's moving parts",
                 static_cast<int>(key), applied.value, value);
    }

    std::vector<Led> leds() const override { return leds_; }

    void load(std::span<Strobe> sequence, const Deadline& deadline) override {
        if (sequence.size() > wire::max_steps)
            fail(ErrorCode::usage, "a sequence has at most {} steps, not {}", wire::max_steps,
                 sequence.size());
        std::uint8_t index = 0;
        for (Strobe& strobe : sequence) {
            const wire::Step wanted{index++, static_cast<std::uint8_t>(strobe.led), wire_time(strobe.pulse),
                                    wire_time(strobe.exposure)};
            const auto applied = link_.ask<wire::Step>(Type::load_step, deadline, wanted);
            strobe = strobe_of(applied.led, applied.pulse_us, applied.exposure_us);
        }
    }

    void off(const Deadline& deadline) override { stop(deadline); }

    void start(TriggerSource source, std::size_t count, const Deadline& deadline) override {
        if (count > std::numeric_limits<std::uint16_t>::max())
            fail(ErrorCode::usage, "a trigger gives at most 65535 scans, not {}", count);
        link_.arm({static_cast<wire::TriggerSource>(source), static_cast<std::uint16_t>(count)}, deadline);
    }

    void trigger(const Deadline& deadline) override { link_.trigger(deadline); }
    void stop(const Deadline& deadline) override { link_.ask(Type::stop, deadline); }

    Sensor sensor() const override { return sensor_; }

    FrameTag next_frame(std::span<std::uint16_t> pixels, const Deadline& deadline) override {
        const wire::Record record = link_.next_record(std::as_writable_bytes(pixels), deadline);
        return {{record.trigger, record.step, record.counter},
                strobe_of(record.led, record.pulse_us, record.exposure_us),
                record.strobes};
    }

    Optics optics() const override { return optics_; }
    void switch_lamp(bool on, const Deadline& deadline) override {
        set(wire::Key::lamp, on ? 1 : 0, deadline);
    }

    ScanTag next_scan(std::span<double> values, const Deadline& deadline) override {
        counts_.resize(values.size());
        const wire::Record record = link_.next_record(std::as_writable_bytes(std::span(counts_)), deadline);
        std::ranges::copy(counts_, values.begin());
        return {{record.trigger, record.step, record.counter}, record.direction};
    }

    Link link_;
    wire::Identity identity_;
    Sensor sensor_;
    Optics optics_;
    std::vector<Led> leds_;
    std::vector<std::int32_t> counts_;
    std::unique_ptr<Lamp> lamp_;
};

}  // namespace

std::unique_ptr<Device> open_protocol_device(const Tap::Connect& connect, Tap& tap,
                                             const Deadline& deadline) {
    return std::make_unique<OpenDevice>(connect, tap, deadline);
}

}  // namespace albedo::drivers
