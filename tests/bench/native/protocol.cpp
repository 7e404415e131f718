#include <chrono>
#include <thread>

#include <fmt/core.h>

#include "drivers/open/server.hpp"
#include "drivers/registry.hpp"
#include "drivers/transports/sockets.hpp"
#include "jobs.hpp"
#include "timing.hpp"

namespace albedo::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::uint16_t full_side = 2192;

/// Has its frame ready, so that only the protocol is timed.
class InstantBoard final : public wire::Board {
public:
    wire::Identity identity() const override { return {wire::has_camera, 1, {"B-1"}}; }
    wire::Sensor sensor() const override { return {full_side, full_side, 4095, 10, 1000}; }
    wire::Led led(std::uint8_t /*index*/) const override { return {660'000, 10, 1000, 100, 1000}; }
    std::uint64_t now_us() const override {
        return std::chrono::steady_clock::now().time_since_epoch() / 1us;
    }
    std::int32_t temperature_millicelsius() const override { return 0; }
    void begin(const wire::Step& /*step*/) override { ++frames_; }
    std::optional<wire::Outcome> finish() override {
        return wire::Outcome{.counter = frames_, .data = bytes_};
    }
    void lights_off() override {}

private:
    std::vector<std::uint8_t> bytes_ = std::vector<std::uint8_t>(std::size_t{2} * full_side * full_side, 7);
    std::uint32_t frames_ = 0;
};

}  // namespace

Results protocol(Words /*words*/) {
    InstantBoard board;
    drivers::Listener listener(0);
    const std::jthread server([&](const std::stop_token& stop) {
        if (const auto host = listener.accept(5s)) drivers::serve(board, *host, stop);
    });
    const Deadline deadline(120s);
    drivers::Tap tap;
    const auto device =
        drivers::open_device(fmt::format("tcp://127.0.0.1:{}", listener.port()), tap, deadline);
    std::vector sequence(57, drivers::Strobe{0, 100us, 100us});
    device->light()->load(sequence, deadline);
    std::vector<std::uint16_t> frame(std::size_t{full_side} * full_side);
    const double gigabytes = 2e-9 * static_cast<double>(sequence.size() * frame.size());
    const double time = median_seconds([&] {
        device->camera()->start(drivers::TriggerSource::software, sequence.size(), deadline);
        device->camera()->trigger(deadline);
        for (std::size_t step = 0; step < sequence.size(); ++step)
            device->camera()->next_frame(frame, deadline);
        device->camera()->stop(deadline);
    });
    return {{"protocol_gb", time / gigabytes}};
}

}  // namespace albedo::bench
