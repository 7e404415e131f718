// What a driver implements. A driver only translates: state checks, retries and the matching of frames to
// strobes live above it. Calls come from one thread at a time, and each ends by its deadline.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "albedo/axis.hpp"
#include "core/deadline.hpp"

namespace albedo::drivers {

using Microseconds = std::chrono::microseconds;

enum class Target : std::uint8_t { sample, white, dark, dots };
enum class TriggerSource : std::uint8_t { software, line };

struct Description {
    std::string serial;
    std::string model;
    std::string firmware;
    bool simulated = false;
    bool trigger_line = false;
    bool sample_changer = false;
    std::vector<Target> own_targets;  ///< References that the device presents without an operator.
    std::string settings;             ///< Whatever else changes the signal, which a calibration is bound to.
    bool wired_by_hand = false;       ///< Nothing but a rig file says which LED is which.
};

struct Sensor {
    /// What a device says of itself decides allocations.
    static constexpr std::size_t most_pixels = std::size_t{1} << 27;

    int width = 0;
    int height = 0;
    std::uint16_t saturation = 0;  ///< Counts from here up are clipped.
    Microseconds min_exposure{};
    Microseconds max_exposure{};
    double dot_pitch_mm = 0;  ///< Of the device's own dotted plate, or 0.
};

struct Led {
    double wavelength_nm = 0;
    Microseconds min_pulse{};
    Microseconds max_pulse{};
    Microseconds white_pulse{};  ///< Exposes a white plate well, without saturating.
    double max_duty = 1;
};

inline constexpr int no_led = -1;

struct Strobe {
    int led = no_led;
    Microseconds pulse{};
    Microseconds exposure{};

    bool operator==(const Strobe&) const = default;
};

/// Where a frame or a scan belongs.
struct Tag {
    std::uint32_t trigger = 0;
    std::uint32_t step = 0;
    std::uint32_t counter = 0;  ///< The sensor's own count.
};

struct FrameTag : Tag {
    Strobe strobe;              ///< As really used.
    std::uint32_t strobes = 0;  ///< Pulses fired since `start`, this one included.
};

struct ScanTag : Tag {
    int direction = 0;
};

class Light {
public:
    virtual ~Light() = default;
    virtual std::vector<Led> leds() const = 0;

    /// Uploads the sequence, and changes it to what was applied.
    virtual void load(std::span<Strobe> sequence, const Deadline& deadline) = 0;
    virtual void off(const Deadline& deadline) = 0;
};

/// Gives a burst of frames or scans for a trigger.
class Triggered {
public:
    virtual ~Triggered() = default;

    /// Nothing taken before this call is delivered after it.
    virtual void start(TriggerSource source, std::size_t count, const Deadline& deadline) = 0;
    virtual void trigger(const Deadline& deadline) = 0;
    virtual void stop(const Deadline& deadline) = 0;
};

class Camera : public Triggered {
public:
    virtual Sensor sensor() const = 0;

    /// Fills all of `pixels`, or throws `capture`: a partial frame is never passed on.
    virtual FrameTag next_frame(std::span<std::uint16_t> pixels, const Deadline& deadline) = 0;
};

enum class Output : std::uint8_t { interferogram, single_beam, absorbance };

struct Optics {
    std::size_t points = 0;  ///< Of an interferogram, or the most that a spectrum has.
    double path_step_cm = 0;
    double lowest_per_cm = 0;
    double highest_per_cm = 0;
    bool double_sided = true;
    int directions = 1;
    double full_scale = 0;  ///< Counts of this size, of either sign, are clipped.
    Microseconds scan_time{};
    bool lamp_switch = false;

    Output output = Output::interferogram;
    bool dark_offset = false;          ///< Its spectra are not 0 without light.
    bool averages = false;             ///< It averages a burst itself, and gives one scan for it.
    Microseconds integration{};        ///< 0 if it cannot be set.
    std::vector<double> nonlinearity;  ///< The polynomial that counts above the dark are to be divided by.

    /// Throws if no device can be so. What a device says of itself decides allocations.
    void check() const;
};

class Spectrometer : public Triggered {
public:
    virtual Optics optics() const = 0;

    /// Of the last scan, if that was a spectrum. It rises.
    virtual Axis axis() const { return {}; }

    // Each throws `usage` unless the optics declare it.
    virtual void switch_lamp(bool on, const Deadline& deadline);
    virtual Microseconds set_integration(Microseconds wanted, const Deadline& deadline);
    virtual void take_background(std::size_t scans, const Deadline& deadline);

    /// Fills all of `values`, or as many as a spectrum's axis has; or throws `capture`.
    virtual ScanTag next_scan(std::span<double> values, const Deadline& deadline) = 0;
};

class Imager;
class Lamp;

/// An open device and the parts it has, which live as long as it does.
class Device {
public:
    virtual ~Device() = default;
    virtual Description description() const = 0;

    /// NaN if the device has no thermometer.
    virtual double temperature_celsius(const Deadline& deadline);

    /// Brings one of its own targets, or the sample, into view. `position` is for a sample changer.
    virtual void present(Target /*target*/, std::uint32_t /*position*/, const Deadline& /*deadline*/) {}

    virtual Camera* camera() { return nullptr; }
    virtual Light* light() { return nullptr; }
    virtual Spectrometer* spectrometer() { return nullptr; }
    virtual Imager* imager() { return nullptr; }
    virtual Lamp* lamp() { return nullptr; }

    /// Keeps something alive until the device has been closed.
    void hold(std::shared_ptr<void> claim) { claim_ = std::move(claim); }

private:
    std::shared_ptr<void> claim_;
};

}  // namespace albedo::drivers
