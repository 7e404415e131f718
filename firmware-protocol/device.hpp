#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "wire/board.hpp"

namespace albedo::wire {

/// The device's side of the protocol: no heap, no exceptions, and no I/O of its own. A firmware's main loop
/// moves received bytes into `inbox`, and sends what `poll` returns.
class Device {
public:
    /// `outbox` holds one outgoing packet: at least 128 bytes, and 64 KiB for the best throughput.
    Device(Board& board, Buffer outbox, Checksum checksum = crc32);

    /// Room for incoming bytes. Say with `received` how many were put there.
    Buffer inbox() { return Buffer(inbox_).subspan(inbox_size_); }
    void received(std::size_t count) { inbox_size_ += count; }

    /// Does the next piece of work. Returns a packet to send in full before the next call, or nothing.
    Bytes poll();

    /// Switches the LEDs off if the host has gone silent. `poll` does this too; call it while a send is
    /// stuck.
    void watch();

    State state() const { return state_; }

private:
    enum class Phase : std::uint8_t { waiting, exposing, sending };

    Bytes answer(const Packet& request);
    Status handle(const Packet& request, Writer& reply);
    Status set(Setting setting, Writer& reply);
    Status load(Step step, Writer& reply);
    Status arm(Arm request, std::uint16_t request_id);
    Status trigger(std::uint16_t request_id, Writer& reply);

    void count_line_triggers();
    void start_sequence();
    Bytes run_sequence();
    Bytes announce(const Outcome& outcome);
    Bytes send_data();
    void halt(Status reason);
    Step current_step() const;

    template <class Message>
    Bytes event(Type type, const Message& message, Bytes tail = {});

    Board& board_;
    Identity identity_;
    Buffer outbox_;
    Checksum checksum_;
    std::array<std::uint8_t, 128> inbox_{};
    std::size_t inbox_size_ = 0;

    State state_ = State::no_session;
    std::uint64_t heard_at_us_ = 0;
    std::uint32_t watchdog_ms_ = 0;
    std::optional<Done> ending_;

    std::array<Step, max_steps> steps_{};
    std::uint8_t loaded_steps_ = 0;
    std::array<std::uint64_t, max_leds> rested_at_us_{};

    Arm armed_;
    std::uint32_t credit_ = 0;
    std::uint32_t records_ = 0;
    std::uint32_t strobes_ = 0;
    std::uint32_t triggers_ = 0;
    std::uint32_t edges_seen_ = 0;
    std::optional<std::uint16_t> trigger_request_;

    Phase phase_ = Phase::waiting;
    std::uint16_t step_ = 0;
    Record record_;
    Bytes unsent_;
};

}  // namespace albedo::wire
