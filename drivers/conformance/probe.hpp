// How the conformance checks work a head or a spectrometer: straight on its driver, with no retries.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/fail.hpp"
#include "drivers/device.hpp"

namespace albedo::drivers::conformance {

struct Skipped {
    std::string reason;
};

template <class... Args>
void expect(bool holds, fmt::format_string<Args...> otherwise, Args&&... args) {
    if (!holds) fail(ErrorCode::device, otherwise, std::forward<Args>(args)...);
}

void skip_unless(bool applies, const std::string& reason);

/// A frame or a scan.
struct Record {
    FrameTag tag;
    int direction = 0;
    std::vector<double> values;  ///< A scan's, or an even sample of a frame's.
    bool whole = true;           ///< The driver wrote to the end of the buffer.

    double level() const;
};

class Probe {
public:
    explicit Probe(Device& opened) : device(opened) {}

    Device& device;

    static Deadline patient() { return Deadline(std::chrono::seconds(5)); }

    // Each skips the check if the device lacks that part.
    Triggered& source() const;
    Camera& camera() const;
    Light& light() const;
    Spectrometer& spectrometer() const;

    /// Starts a plain burst, and returns how many records a trigger gives.
    std::size_t start(TriggerSource from = TriggerSource::software, std::size_t length = 3) const;

    Record take(const Deadline& deadline) const;
    Record take() const;

    /// Triggers, and takes them all.
    std::vector<Record> finish(std::size_t count) const;
    std::vector<Record> burst() const;

    /// A head's frames for this sequence.
    std::vector<Record> frames(std::vector<Strobe> sequence) const;

    /// A strobe of that LED with a share of its white pulse. Skips the check if there is no LED.
    Strobe strobe(int led, double share = 1) const;

    bool gives_nothing() const;

    /// Leaves the device idle, whatever state it is in.
    void rest() const;
};

/// Whether the job throws an Error.
bool refused(const std::function<void()>& job);

struct Check {
    std::string name;
    void (*run)(const Probe&);
};

std::vector<Check> burst_checks();
std::vector<Check> head_checks();
std::vector<Check> spectrometer_checks();

}  // namespace albedo::drivers::conformance
