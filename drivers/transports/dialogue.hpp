#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "drivers/transports/byte_stream.hpp"

namespace albedo::drivers {

/// Commands and their answers on a byte stream. A read throws `timeout` at its deadline, and loses nothing.
class Dialogue {
public:
    explicit Dialogue(std::unique_ptr<ByteStream> stream) : stream_(std::move(stream)) {}

    void send(std::string_view bytes, const Deadline& deadline);

    /// Without the `end`.
    std::string read_until(char end, const Deadline& deadline);
    std::string read_exactly(std::size_t count, const Deadline& deadline);
    std::string read_until_closed(const Deadline& deadline);

    /// Drops what has come, and whatever more comes before a silence of that length. Returns how much.
    std::size_t drain(ByteStream::Duration silence, const Deadline& deadline);

private:
    void read_more(const Deadline& deadline);
    std::string take(std::size_t count);

    std::unique_ptr<ByteStream> stream_;
    std::string received_;
};

/// Sleeps, unless it is cancelled or the deadline comes first.
void pause_until(Deadline::Clock::time_point end, const Deadline& deadline);

}  // namespace albedo::drivers
