#pragma once

#include <atomic>
#include <cstddef>
#include <span>

namespace albedo::formats {

/// The highest finite value that any thread has shown it, and at least 0.
class Highest {
public:
    void show(std::span<const float> values);

    std::size_t shown() const { return shown_; }
    float value() const { return value_; }

private:
    std::atomic<float> value_ = 0;
    std::atomic<std::size_t> shown_ = 0;
};

}  // namespace albedo::formats
