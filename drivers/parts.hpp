// The parts that a rig file joins into a head: a camera that knows nothing of lights, and lights that have no
// sequence of their own.
#pragma once

#include "drivers/device.hpp"

namespace albedo::drivers {

class Imager {
public:
    virtual ~Imager() = default;
    virtual Sensor sensor() const = 0;

    /// Returns what was applied, which holds from the next trigger on.
    virtual Microseconds set_exposure(Microseconds exposure, const Deadline& deadline) = 0;

    /// From now on each trigger gives one frame. Nothing taken before this call is delivered after it.
    virtual void start(TriggerSource source, const Deadline& deadline) = 0;
    virtual void trigger(const Deadline& deadline) = 0;
    virtual void stop(const Deadline& deadline) = 0;

    /// Fills all of `pixels`, or throws `capture`. Returns the camera's own count of frames.
    virtual std::uint32_t next_frame(std::span<std::uint16_t> pixels, const Deadline& deadline) = 0;
};

/// One LED, as the rig file gives it.
struct Channel {
    int number = 0;  ///< As on the controller's own label.
    double wavelength_nm = 0;
    double level_percent = 100;
    double rating_amps = 0;
};

struct PulseLimits {
    Microseconds shortest{};
    Microseconds longest{};
    Microseconds delay{};  ///< From the start of the exposure to that of the pulse.
    double max_duty = 1;
    bool gated = false;  ///< The light lasts as long as the exposure.
};

class Lamp {
public:
    virtual ~Lamp() = default;

    /// Throws `usage` for a channel that it cannot drive so. Switches nothing.
    virtual PulseLimits limits(const Channel& channel) const = 0;

    /// Makes this channel, and no other, light with the camera's next exposure. Returns the pulse, as read
    /// back.
    virtual Microseconds select(const Channel& channel, Microseconds pulse, const Deadline& deadline) = 0;

    /// After the exposure. A controller that reports its pulses throws `capture` unless that one was fired.
    virtual void confirm(const Deadline& /*deadline*/) {}

    /// Afterwards no channel lights, even during an exposure.
    virtual void off(const Deadline& deadline) = 0;
};

}  // namespace albedo::drivers
