// Shared by the files that work a head.
#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include "sdk/acquisition/technique.hpp"

namespace albedo::acquisition {

struct HeadParts {
    explicit HeadParts(drivers::Device& device);

    drivers::Description description;
    drivers::Sensor sensor;
    std::vector<drivers::Strobe> strobes;  ///< For the white plate, by rising wavelength.
    Axis axis;

    std::size_t pixels() const { return Region{0, 0, sensor.width, sensor.height}.pixels(); }
};

/// Takes a frame for each strobe, and retries them all if one is lost. `visit` gets each step and its frame.
/// Returns the sequence as it was applied.
using FrameVisitor = std::function<void(std::size_t, std::span<std::uint16_t>)>;
std::vector<drivers::Strobe> take_frames(Rig& rig, std::vector<drivers::Strobe> sequence,
                                         const std::stop_token& cancel, const FrameVisitor& visit);

inline drivers::Strobe strobe_for(int led, double pulse_us) {
    const drivers::Microseconds pulse(std::lround(pulse_us));
    return {led, pulse, pulse};
}

inline drivers::Strobe unlit(drivers::Microseconds exposure) {
    return {drivers::no_led, {}, exposure};
}

inline double microseconds(drivers::Microseconds time) {
    return static_cast<double>(time.count());
}

std::unique_ptr<Referencing> head_referencing(const HeadParts& parts, const CalibrationOptions& options,
                                              Precedent last);

}  // namespace albedo::acquisition
