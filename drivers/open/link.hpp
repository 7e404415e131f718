#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "drivers/transports/tap.hpp"
#include "wire/messages.hpp"

namespace albedo::drivers {

/// The protocol's CRC, with the processor's carry-less multiplication.
std::uint32_t fast_crc32(wire::Bytes bytes);

/// The host's side of the open protocol: requests with their replies, and the records of a sequence.
class Link {
public:
    Link(const Tap::Connect& connect, Tap& tap);

    /// Repeats the request until it is answered. Throws `device` if it is refused.
    template <class Reply = wire::Nothing, class Request = wire::Nothing>
    Reply ask(wire::Type type, const Deadline& deadline, const Request& request = {}) {
        Reply reply{};
        if (!wire::Reader(exchange(type, compose(request), deadline))(reply)) malformed();
        return reply;
    }

    /// Arms the device and forgets all records from before.
    void arm(wire::Arm request, const Deadline& deadline);

    /// Does not wait for the reply, which the first record may overtake if it is lost.
    void trigger(const Deadline& deadline);

    /// Waits for the next record, which must fill `data` exactly. Meanwhile it feeds the device's watchdog.
    wire::Record next_record(std::span<std::byte> data, const Deadline& deadline);

private:
    using Clock = Deadline::Clock;

    template <class Request>
    std::size_t compose(const Request& request) {
        return wire::Writer(wire::payload_space(outbox_))(request).size();
    }

    [[noreturn]] static void malformed();
    std::uint16_t new_request_id();
    wire::Bytes seal(wire::Type type, std::uint16_t request_id, std::size_t length);
    wire::Bytes exchange(wire::Type type, std::size_t length, const Deadline& deadline);
    void keep_alive(const Deadline& deadline);

    /// In a pause the host asks for the device's health, to learn whether data was lost.
    wire::Packet next_event(bool within_record, const Deadline& deadline);

    void check_health(const wire::Health& health, bool within_record);
    void drop_if_cut_short();

    /// The packet is valid until the next call. Nothing at the deadline.
    std::optional<wire::Packet> receive(const Deadline& deadline);

    std::unique_ptr<ByteStream> stream_;
    std::array<std::uint8_t, 64> outbox_{};
    std::vector<std::uint8_t> inbox_;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
    std::uint16_t request_id_;
    std::uint16_t arm_id_ = 0;
    std::optional<std::uint16_t> unanswered_trigger_;
    std::uint32_t records_ = 0;
    Clock::time_point sent_at_;
    Clock::time_point heard_at_;
    std::optional<Clock::time_point> paused_at_;
};

}  // namespace albedo::drivers
