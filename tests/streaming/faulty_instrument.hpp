// A virtual instrument, run by the protocol's real device side, behind a line that can be made to fail.
#pragma once

#include <deque>
#include <mutex>
#include <random>

#include "sdk/acquisition/connection.hpp"
#include "wire/device.hpp"

namespace albedo::test {

#define ALBEDO_FAULTS(X)                                                                                    \
    X(packet_lost)                                                                                          \
    X(packet_repeated)                                                                                      \
    X(packets_reordered) X(packet_cut) X(bit_flipped) X(frame_lost) X(frame_repeated) X(frames_reordered)   \
        X(old_frames) X(silence) X(slow_link) X(stalled_host) X(reboot) X(unplugged) X(another_device)      \
            X(frame_skipped) X(frame_short) X(hardware) X(led_reports_off) X(led_stays_dark) X(pulse_short) \
                X(step_late) X(step_early) X(seed_moves) X(stuck)

#define ALBEDO_ENUMERATOR(name) name,
#define ALBEDO_NAME(name) #name,
/// Those from `led_reports_off` on need a head.
enum class Fault { ALBEDO_FAULTS(ALBEDO_ENUMERATOR) };
inline constexpr std::array fault_names{ALBEDO_FAULTS(ALBEDO_NAME)};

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
