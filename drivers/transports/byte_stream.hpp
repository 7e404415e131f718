#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/deadline.hpp"

namespace albedo::drivers {

/// A two-way connection, used by one thread at a time. A lost connection throws `disconnected`.
class ByteStream {
public:
    using Duration = Deadline::Clock::duration;

    virtual ~ByteStream() = default;

    /// Each returns as soon as it has moved any bytes, or 0 after `wait`.
    virtual std::size_t read_some(std::span<std::uint8_t> bytes, Duration wait) = 0;
    virtual std::size_t write_some(std::span<const std::uint8_t> bytes, Duration wait) = 0;

    void write(std::span<const std::uint8_t> bytes, const Deadline& deadline);

    /// Writes what depends on timing, such as a heartbeat or a repeat, and so has no place in a recording.
    virtual void remind(std::span<const std::uint8_t> bytes, const Deadline& deadline) {
        write(bytes, deadline);
    }
};

}  // namespace albedo::drivers
