#include "drivers/open/link.hpp"

#include <algorithm>
#include <cstring>
#include <random>
#include <utility>

#include <isa-l/crc.h>

#include "core/fail.hpp"

namespace albedo::drivers {
namespace {

using namespace std::chrono_literals;
using wire::Status;
using wire::Type;

constexpr std::size_t longest_packet = wire::framing_size + wire::max_payload;
constexpr auto repeat_interval = 500ms;
constexpr auto heartbeat_interval = 200ms;
constexpr auto silence_limit = 5s;

/// Heartbeats share one id, so that the other requests' ids do not depend on timing.
constexpr std::uint16_t heartbeat_id = 0xFFFF;

/// Lets the device expose the next frame while one is on the wire.
constexpr std::uint32_t records_ahead = 2;

bool is(const wire::Packet& packet, Type type) {
    return packet.type == static_cast<std::uint8_t>(type);
}

bool answers(const wire::Packet& packet, Type type) {
    return packet.type == (static_cast<std::uint8_t>(type) | wire::reply_bit);
}

[[noreturn]] void refused(Status status, std::uint8_t type) {
    switch (status) {
        case Status::watchdog:
            fail(ErrorCode::capture,
                 "the device's watchdog ended the sequence because this computer was too slow");
        case Status::hardware_fault:
            fail(ErrorCode::device, "the device reports a hardware fault; have it checked");
        case Status::no_session: fail(ErrorCode::disconnected, "the device has restarted; open it again");
        case Status::unsupported:
        case Status::unknown_request:
            fail(ErrorCode::device, "the device does not support request {:#04x}; update its firmware", type);
        default:
            fail(ErrorCode::device,
                 "the device refused request {:#04x} with status {}; see the protocol's manual", type,
                 static_cast<int>(status));
    }
}

/// The reply's fields, which follow its status.
wire::Bytes accepted(const wire::Packet& reply) {
    wire::Reader read(reply.payload);
    auto status = Status::malformed;
    read(status);
    if (status != Status::ok) refused(status, reply.type & ~wire::reply_bit);
    return read.rest();
}

}  // namespace

std::uint32_t fast_crc32(wire::Bytes bytes) {
    return crc32_gzip_refl(0, bytes.data(), bytes.size());
}

// A random first id keeps the replies to an earlier host from being taken for ours.
Link::Link(const Tap::Connect& connect, Tap& tap)
    : stream_(tap.connect(connect)),
      inbox_(8 * longest_packet),
      request_id_(tap.learn([] { return static_cast<std::uint16_t>(std::random_device()()); })) {}

void Link::malformed() {
    fail(ErrorCode::device, "the device sent a message that is too short; update its firmware");
}

std::uint16_t Link::new_request_id() {
    return request_id_ = request_id_ % (heartbeat_id - 1) + 1;
}

wire::Bytes Link::seal(Type type, std::uint16_t request_id, std::size_t length) {
    sent_at_ = Clock::now();
    return wire::seal(outbox_, static_cast<std::uint8_t>(type), request_id, length);
}

wire::Bytes Link::exchange(Type type, std::size_t length, const Deadline& deadline) {
    const std::uint16_t id = new_request_id();
    stream_->write(seal(type, id, length), deadline);
    while (true) {
        const Deadline attempt = deadline.within(repeat_interval);
        while (const auto packet = receive(attempt))
            if (answers(*packet, type) && packet->request_id == id) return accepted(*packet);
        if (deadline.passed())
            fail(ErrorCode::timeout,
                 "the device does not answer; check its cable and power, and that it is not in use");
        stream_->remind(seal(type, id, length), deadline);
    }
}

void Link::arm(wire::Arm request, const Deadline& deadline) {
    ask(Type::arm, deadline, request);
    arm_id_ = request_id_;
    records_ = 0;
    unanswered_trigger_.reset();
    keep_alive(deadline);
}

void Link::trigger(const Deadline& deadline) {
    stream_->write(seal(Type::trigger, unanswered_trigger_.emplace(new_request_id()), 0), deadline);
}

void Link::keep_alive(const Deadline& deadline) {
    stream_->remind(seal(Type::credit, heartbeat_id, compose(records_ + records_ahead)), deadline);
    if (unanswered_trigger_) stream_->remind(seal(Type::trigger, *unanswered_trigger_, 0), deadline);
}

wire::Packet Link::next_event(bool within_record, const Deadline& deadline) {
    paused_at_.reset();
    heard_at_ = Clock::now();
    while (true) {
        if (Clock::now() - sent_at_ >= heartbeat_interval) {
            keep_alive(deadline);
            stream_->remind(seal(Type::health, heartbeat_id, 0), deadline);
        }
        if (const auto packet = receive(deadline.within(heartbeat_interval / 2))) {
            if ((packet->type & wire::reply_bit) == 0) return *packet;
            if (packet->request_id == unanswered_trigger_) unanswered_trigger_.reset();
            wire::Health health;
            if (wire::Reader(accepted(*packet))(health) && answers(*packet, Type::health))
                check_health(health, within_record);
        }
        if (Clock::now() - heard_at_ > silence_limit)
            fail(ErrorCode::disconnected, "the device has gone silent; check its cable and power");
        if (deadline.passed()) fail(ErrorCode::timeout, "no frame or scan came in time; check the trigger");
    }
}

// It comes behind the events before it, and a device that can answer does not pause within a record.
void Link::check_health(const wire::Health& health, bool within_record) {
    const std::uint32_t announced = records_ + (within_record ? 1 : 0);
    paused_at_ = paused_at_.value_or(Clock::now());
    if ((announced > 0 && health.state != wire::State::running) ||
        (health.state >= wire::State::armed && health.records > announced) ||
        (within_record && Clock::now() - *paused_at_ > 1s))
        fail(ErrorCode::capture, "a frame or scan, or its end, was lost on the way");
}

wire::Record Link::next_record(std::span<std::byte> data, const Deadline& deadline) {
    std::optional<wire::Record> record;
    std::size_t filled = 0;
    while (!record || filled < data.size()) {
        const wire::Packet packet = next_event(record.has_value(), deadline);
        wire::Reader read(packet.payload);
        if (is(packet, Type::done)) {
            wire::Done done;
            if (!read(done)) malformed();
            if (done.status != Status::ok) refused(done.status, packet.type);
            if (record || records_ > 0) fail(ErrorCode::capture, "the sequence ended with data missing");
        } else if (is(packet, Type::record)) {
            if (record) fail(ErrorCode::capture, "step {} arrived cut short", record->step);
            if (!read(record.emplace())) malformed();
            if (record->arm_id != arm_id_)
                fail(ErrorCode::capture, "a frame or scan of an earlier capture came again");
            if (record->bytes != data.size())
                fail(ErrorCode::capture, "step {} has {} bytes, not the {} that the device declared",
                     record->step, record->bytes, data.size());
        } else if (is(packet, Type::data)) {
            wire::Data piece;
            if (!read(piece)) malformed();
            if (!record || piece.counter != record->counter || piece.offset != filled ||
                read.rest().size() > data.size() - filled)
                fail(ErrorCode::capture, "data was lost, repeated or damaged on the way");
            std::ranges::copy(std::as_bytes(read.rest()), data.subspan(filled).begin());
            filled += read.rest().size();
        }
    }
    ++records_;
    keep_alive(deadline);
    return *record;
}

std::optional<wire::Packet> Link::receive(const Deadline& deadline) {
    deadline.throw_if_cancelled();
    if (deadline.passed()) return std::nullopt;
    while (true) {
        const auto search = wire::find_packet(wire::Bytes(inbox_).subspan(begin_, end_ - begin_),
                                              wire::max_payload, fast_crc32);
        begin_ += search.consumed;
        if (search.packet) {
            if (search.packet->version != wire::protocol_version)
                fail(ErrorCode::device,
                     "the device speaks protocol version {} and Albedo version {}; update the older",
                     search.packet->version, wire::protocol_version);
            return search.packet;
        }
        deadline.throw_if_cancelled();
        if (deadline.passed()) return std::nullopt;
        if (begin_ == end_ || inbox_.size() - begin_ < longest_packet) {
            std::memmove(inbox_.data(), inbox_.data() + begin_, end_ - begin_);
            end_ -= std::exchange(begin_, 0);
        }
        const std::size_t count = stream_->read_some(std::span(inbox_).subspan(end_), deadline.slice());
        end_ += count;
        if (count > 0)
            heard_at_ = Clock::now();
        else
            drop_if_cut_short();
    }
}

// A packet that was cut short would swallow those behind it until its length is made up.
void Link::drop_if_cut_short() {
    for (std::size_t start = begin_ + 1; start < end_; ++start) {
        const auto search = wire::find_packet(wire::Bytes(inbox_).subspan(start, end_ - start),
                                              wire::max_payload, fast_crc32);
        if (search.packet) {
            begin_ = start;
            return;
        }
        start += search.consumed;
    }
}

}  // namespace albedo::drivers
