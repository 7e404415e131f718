#pragma once

#include <algorithm>
#include <chrono>
#include <stop_token>
#include <utility>

#include "albedo/error.hpp"

namespace albedo {

/// When a wait must end: at a time, or sooner if it is cancelled.
class Deadline {
public:
    using Clock = std::chrono::steady_clock;

    explicit Deadline(Clock::duration from_now, std::stop_token cancel = {})
        : end_(Clock::now() + from_now), cancel_(std::move(cancel)) {}

    bool passed() const { return Clock::now() >= end_; }

    void throw_if_cancelled() const {
        if (cancel_.stop_requested()) throw Error(ErrorCode::cancelled, "cancelled");
    }

    /// This deadline, or `from_now` if that comes first.
    Deadline within(Clock::duration from_now) const { return Deadline(std::min(from_now, left()), cancel_); }

    /// How long to block before looking again, so that cancellation is noticed promptly.
    Clock::duration slice() const { return std::min<Clock::duration>(left(), std::chrono::milliseconds(20)); }

private:
    Clock::duration left() const { return std::max(end_ - Clock::now(), Clock::duration::zero()); }

    Clock::time_point end_;
    std::stop_token cancel_;
};

}  // namespace albedo
