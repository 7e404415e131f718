#pragma once

#include <cstdint>
#include <optional>

#include "wire/messages.hpp"

namespace albedo::wire {

/// What the hardware really did in one step.
struct Outcome {
    bool failed = false;
    std::uint32_t pulse_us = 0;  ///< 0 if the LED did not fire.
    std::uint32_t exposure_us = 0;
    std::uint32_t counter = 0;  ///< The sensor's own count of frames or scans.
    std::uint8_t direction = 0;
    Bytes data;  ///< Must stay valid until the next `begin`.
};

/// All that a port of the firmware fills in. No call may block.
class Board {
public:
    virtual Identity identity() const = 0;

    /// Each is called only if the identity declares that part.
    virtual Sensor sensor() const { return {}; }
    virtual Led led(std::uint8_t /*index*/) const { return {}; }
    virtual Interferometer interferometer() const { return {}; }

    virtual std::uint64_t now_us() const = 0;
    virtual std::int32_t temperature_millicelsius() const = 0;

    /// Active edges on the trigger line since power-up.
    virtual std::uint32_t trigger_edges() const { return 0; }

    /// Returns the value applied, or nothing for a setting that the board does not have.
    virtual std::optional<std::uint32_t> apply(Setting /*setting*/) { return std::nullopt; }

    /// Starts a strobe with its exposure, or a scan. The step is within the declared limits.
    virtual void begin(const Step& step) = 0;

    /// Nothing while the step is still going on.
    virtual std::optional<Outcome> finish() = 0;

    /// Switches every LED off at once and abandons the step.
    virtual void lights_off() = 0;

protected:
    ~Board() = default;
};

}  // namespace albedo::wire
