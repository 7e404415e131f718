#include "drivers/transports/dialogue.hpp"

#include <array>
#include <thread>

#include "core/fail.hpp"
#include "drivers/transports/bytes.hpp"

namespace albedo::drivers {
namespace {

constexpr std::size_t longest_answer = std::size_t{1} << 26;

void check(const Deadline& deadline) {
    deadline.throw_if_cancelled();
    if (deadline.passed())
        fail(ErrorCode::timeout, "the device does not answer in time; check its cable and power");
}

}  // namespace

void Dialogue::send(std::string_view bytes, const Deadline& deadline) {
    stream_->write(as_bytes(bytes), deadline);
}

void Dialogue::read_more(const Deadline& deadline) {
    check(deadline);
    if (received_.size() > longest_answer)
        fail(ErrorCode::device, "the device's answer does not end; check that the address is its own");
    std::array<std::uint8_t, 16384> piece{};
    received_ += as_text(std::span(piece).first(stream_->read_some(piece, deadline.slice())));
}

std::string Dialogue::take(std::size_t count) {
    std::string taken = received_.substr(0, count);
    received_.erase(0, count);
    return taken;
}

std::string Dialogue::read_until(char end, const Deadline& deadline) {
    for (std::size_t searched = 0; received_.find(end, searched) == std::string::npos; read_more(deadline))
        searched = received_.size();
    std::string text = take(received_.find(end) + 1);
    text.pop_back();
    return text;
}

std::string Dialogue::read_exactly(std::size_t count, const Deadline& deadline) {
    while (received_.size() < count) read_more(deadline);
    return take(count);
}

std::string Dialogue::read_until_closed(const Deadline& deadline) {
    try {
        while (true) read_more(deadline);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::disconnected || received_.empty()) throw;
    }
    return take(received_.size());
}

std::size_t Dialogue::drain(ByteStream::Duration silence, const Deadline& deadline) {
    std::size_t dropped = take(received_.size()).size();
    std::array<std::uint8_t, 4096> piece{};
    while (const std::size_t count = stream_->read_some(piece, silence)) {
        dropped += count;
        check(deadline);
    }
    return dropped;
}

void pause_until(Deadline::Clock::time_point end, const Deadline& deadline) {
    while (Deadline::Clock::now() < end) {
        check(deadline);
        std::this_thread::sleep_until(std::min(end, Deadline::Clock::now() + deadline.slice()));
    }
}

}  // namespace albedo::drivers
