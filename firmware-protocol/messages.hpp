// The messages of the open firmware protocol. docs/protocol.md gives the meaning of every field.
#pragma once

#include <cstdint>

#include "wire/codec.hpp"

namespace albedo::wire {

enum class Type : std::uint8_t {
    hello = 0x01,
    describe_sensor = 0x02,
    describe_led = 0x03,
    describe_interferometer = 0x04,
    set = 0x05,
    load_step = 0x06,
    arm = 0x07,
    trigger = 0x08,
    credit = 0x09,
    stop = 0x0A,
    health = 0x0B,
    record = 0x40,
    data = 0x41,
    done = 0x42,
};

/// A reply has its request's type with this bit set.
inline constexpr std::uint8_t reply_bit = 0x80;

enum class Status : std::uint8_t {
    ok,
    wrong_version,
    unknown_request,
    malformed,
    unsupported,
    out_of_range,
    wrong_state,
    no_session,
    watchdog,
    hardware_fault,
};

/// Bits of `Identity::capabilities`.
enum Capability : std::uint16_t {
    has_camera = 1 << 0,
    has_interferometer = 1 << 1,
    has_trigger_line = 1 << 2,
    has_lamp_switch = 1 << 3,
    has_white_target = 1 << 4,
    has_dark_target = 1 << 5,
    has_dot_target = 1 << 6,
    has_sample_changer = 1 << 7,
    is_simulated = 1 << 8,
};

enum class Key : std::uint16_t { watchdog_ms = 1, target = 2, sample_position = 3, lamp = 4 };
enum class Target : std::uint8_t { sample, white, dark, dots };
enum class TriggerSource : std::uint8_t { software, line };
enum class State : std::uint8_t { no_session, idle, armed, running };

inline constexpr std::uint8_t no_led = 0xFF;
inline constexpr std::uint8_t max_leds = 64;
inline constexpr std::uint8_t max_steps = 72;

struct Nothing {
    void fields(auto& /*visit*/) {}
};

struct Identity {
    std::uint16_t capabilities = 0;
    std::uint8_t leds = 0;
    Text serial{};
    Text model{};
    Text firmware{};
    void fields(auto& visit) { visit(capabilities, leds, serial, model, firmware); }
};

struct Sensor {
    std::uint16_t width = 0;
    std::uint16_t height = 0;
    std::uint16_t saturation = 0;
    std::uint32_t min_exposure_us = 0;
    std::uint32_t max_exposure_us = 0;
    std::uint32_t dot_pitch_um = 0;
    void fields(auto& visit) {
        visit(width, height, saturation, min_exposure_us, max_exposure_us, dot_pitch_um);
    }
};

struct Led {
    std::uint32_t wavelength_pm = 0;
    std::uint32_t min_pulse_us = 0;
    std::uint32_t max_pulse_us = 0;
    std::uint32_t white_pulse_us = 0;
    std::uint16_t max_duty_permille = 0;
    void fields(auto& visit) {
        visit(wavelength_pm, min_pulse_us, max_pulse_us, white_pulse_us, max_duty_permille);
    }
};

struct Interferometer {
    double path_step_cm = 0;
    double lowest_per_cm = 0;
    double highest_per_cm = 0;
    std::uint32_t points = 0;
    std::uint32_t full_scale = 0;
    std::uint32_t scan_us = 0;
    std::uint8_t sides = 2;
    std::uint8_t directions = 1;
    void fields(auto& visit) {
        visit(path_step_cm, lowest_per_cm, highest_per_cm, points, full_scale, scan_us, sides, directions);
    }
};

struct Setting {
    Key key{};
    std::uint32_t value = 0;
    void fields(auto& visit) { visit(key, value); }
};

struct Step {
    std::uint8_t index = 0;
    std::uint8_t led = no_led;
    std::uint32_t pulse_us = 0;
    std::uint32_t exposure_us = 0;
    void fields(auto& visit) { visit(index, led, pulse_us, exposure_us); }
};

struct Arm {
    TriggerSource source = TriggerSource::software;
    std::uint16_t steps = 0;
    void fields(auto& visit) { visit(source, steps); }
};

struct Health {
    State state = State::no_session;
    std::int32_t temperature_millicelsius = 0;
    std::uint32_t triggers = 0;
    std::uint32_t strobes = 0;
    std::uint32_t records = 0;
    void fields(auto& visit) { visit(state, temperature_millicelsius, triggers, strobes, records); }
};

/// Announces a frame or a scan, whose bytes follow in `Data` packets.
struct Record {
    std::uint32_t trigger = 0;
    std::uint16_t step = 0;
    std::uint8_t led = no_led;
    std::uint8_t direction = 0;
    std::uint32_t pulse_us = 0;
    std::uint32_t exposure_us = 0;
    std::uint32_t counter = 0;
    std::uint32_t strobes = 0;
    std::uint64_t time_us = 0;
    std::uint32_t bytes = 0;
    std::uint16_t arm_id = 0;
    void fields(auto& visit) {
        visit(trigger, step, led, direction, pulse_us, exposure_us, counter, strobes, time_us, bytes, arm_id);
    }
};

struct Data {
    std::uint32_t counter = 0;
    std::uint32_t offset = 0;
    void fields(auto& visit) { visit(counter, offset); }
};

struct Done {
    std::uint32_t trigger = 0;
    Status status = Status::ok;
    void fields(auto& visit) { visit(trigger, status); }
};

}  // namespace albedo::wire
