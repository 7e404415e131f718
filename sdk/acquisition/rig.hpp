#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "calibration/scan_references.hpp"
#include "drivers/device.hpp"

namespace albedo::acquisition {

/// How a burst of frames or scans begins, and how it can be ended.
struct Start {
    std::stop_token cancel;
    drivers::TriggerSource source = drivers::TriggerSource::software;
    Deadline::Clock::duration line_timeout{};
};

/// The line stayed quiet, which is no fault of the device.
struct NoTrigger : Error {
    NoTrigger() : Error(ErrorCode::timeout, "no trigger came in time; check the trigger line") {}
};

/// A device with the checks that every driver needs. A burst that is not just what was asked for throws
/// `capture`, and after any burst the device is stopped and its LEDs are off.
class Rig {
public:
    explicit Rig(std::unique_ptr<drivers::Device> device) : device_(std::move(device)) {}

    drivers::Device& device() { return *device_; }

    /// For one request and its answer.
    static Deadline reply_deadline(const std::stop_token& cancel = {}) {
        return Deadline(std::chrono::seconds(5), cancel);
    }

    /// Returns the sequence as it was applied.
    std::vector<drivers::Strobe> load(std::vector<drivers::Strobe> sequence, const std::stop_token& cancel);

    /// Takes a frame for each strobe into `buffer(step)`, and calls `arrived(step)`. Returns the trigger's
    /// number.
    std::uint32_t expose(const std::vector<drivers::Strobe>& sequence, const Start& start,
                         const std::function<std::span<std::uint16_t>(std::size_t)>& buffer,
                         const std::function<void(std::size_t)>& arrived);

    std::uint32_t scan(std::size_t count, const Start& start, calibration::Scans& scans,
                       const std::function<void(std::size_t)>& arrived);

private:
    struct Extent {
        std::size_t count;
        std::size_t records;  ///< Fewer than `count` if the device averages.
        Deadline::Clock::duration record_time;
    };

    using Take = std::function<drivers::Tag(std::size_t, const Deadline&)>;

    static drivers::Tag take_first(Extent extent, const Start& start, const Take& take);
    std::uint32_t burst(drivers::Triggered& part, Extent extent, const Start& start, const Take& take,
                        const std::function<void(std::size_t)>& arrived);
    void make_safe(drivers::Triggered& part);

    std::unique_ptr<drivers::Device> device_;
    std::vector<drivers::Strobe> loaded_;
};

/// Repeats `job` while it throws `capture`, a few times at most, and tells `on_retry` why.
void with_retries(const std::function<void()>& job, const std::function<void(const Error&)>& on_retry = {});

}  // namespace albedo::acquisition
