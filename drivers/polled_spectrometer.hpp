#pragma once

#include "core/fail.hpp"
#include "drivers/device.hpp"

namespace albedo::drivers {

/// The bursts and tags of a spectrometer that gives a scan whenever it is asked for one.
class PolledSpectrometer : public Spectrometer {
public:
    void start(TriggerSource source, std::size_t count, const Deadline& /*deadline*/) final {
        if (source != TriggerSource::software || count == 0)
            fail(ErrorCode::usage, "it takes one scan or more, on a software trigger");
        count_ = count;
        due_ = 0;
    }

    void trigger(const Deadline& /*deadline*/) final {
        if (count_ == 0) fail(ErrorCode::usage, "it was triggered before it was started");
        due_ = optics().averages ? 1 : count_;
        step_ = 0;
        ++triggers_;
    }

    void stop(const Deadline& /*deadline*/) final { count_ = due_ = 0; }

    ScanTag next_scan(std::span<double> values, const Deadline& deadline) final {
        deadline.throw_if_cancelled();
        if (step_ >= due_) fail(ErrorCode::timeout, "no scan is due; trigger it first");
        const int direction = read(values, {step_ == 0, count_}, deadline);
        return {{triggers_, step_++, ++scans_}, direction};
    }

protected:
    struct Request {
        bool first;         ///< Of its burst: the sample may have changed just before it.
        std::size_t scans;  ///< In the burst, for a device that averages them itself.
    };

    /// Returns the scan's direction.
    virtual int read(std::span<double> values, Request request, const Deadline& deadline) = 0;

private:
    std::size_t count_ = 0;
    std::size_t due_ = 0;
    std::uint32_t step_ = 0;
    std::uint32_t triggers_ = 0;
    std::uint32_t scans_ = 0;
};

}  // namespace albedo::drivers
