// A virtual instrument, run by the protocol's real device side, behind a line that can be made to fail.
#pragma once

#include <deque>
#include <mutex>
#include <random>

#include "sdk/acquisition/connection.hpp"
#include "wire/device.hpp"

namespace albedo::test {

/// Those from `led_reports_off` on need a head.
enum class Fault {
    packet_lost,
    packet_repeated,
    packets_reordered,
    packet_cut,
    bit_flipped,
    frame_lost,
    frame_repeated,
    frames_reordered,
    old_frames,
    silence,
    slow_link,
    stalled_host,
    reboot,
    unplugged,
    another_device,
    frame_skipped,
    frame_short,
    hardware,
    led_reports_off,
    led_stays_dark,
    pulse_short,
    step_late,
    step_early,
    seed_moves,
    stuck
};

inline constexpr std::array fault_names{
    "packet_lost", "packet_repeated", "packets_reordered", "packet_cut",
    "bit_flipped", "frame_lost",      "frame_repeated",    "frames_reordered",
    "old_frames",  "silence",         "slow_link",         "stalled_host",
    "reboot",      "unplugged",       "another_device",    "frame_skipped",
    "frame_short", "hardware",        "led_reports_off",   "led_stays_dark",
    "pulse_short", "step_late",       "step_early",        "seed_moves",
    "stuck"};

struct Plan {
    Fault fault = Fault::packet_lost;
    int strikes = 0;  ///< In how many sequences in a row.
    std::uint64_t seed = 0;
};

/// The device runs while the host waits for it, or while it is asked whether it is lit.
class FaultyInstrument {
public:
    /// For a small instrument, with three bands or in captures of `scans` scans.
    explicit FaultyInstrument(const std::string& address);
    ~FaultyInstrument();
    static constexpr int scans = 4;

    /// Must end before this does.
    std::shared_ptr<Connection> connect();

    /// Also mends what the last plan broke. The seed decides the step, the packet or the byte, and the size.
    void follow(const Plan& plan);

    bool struck() const;
    bool is_lit();
    std::size_t sequences() const;

    struct State;

private:
    std::unique_ptr<State> state_;
};

}  // namespace albedo::test
