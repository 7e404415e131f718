#include "drivers/rig/stepped_head.hpp"

#include <deque>

#include "sdk/acquisition/rig.hpp"
#include "support/support.hpp"

namespace albedo::test {
namespace {

using namespace drivers;
using namespace std::chrono_literals;

enum class Slip { none, extra_frame, skipped_id };

/// A camera of one pixel, which shows the channel that was lit, and its light.
class Bench final : public Device, Imager, Lamp {
public:
    Bench(int& lit, Slip slip) : lit_(lit), slip_(slip) {}

    Description description() const override { return {.serial = "B-1"}; }
    Imager* imager() override { return this; }
    Lamp* lamp() override { return this; }

private:
    PulseLimits limits(const Channel& /*channel*/) const override { return {10us, 10ms}; }
    void off(const Deadline& /*deadline*/) override { lit_ = 0; }

    Microseconds select(const Channel& channel, Microseconds pulse, const Deadline& /*deadline*/) override {
        lit_ = channel.number;
        return pulse;
    }

    Sensor sensor() const override { return {1, 1, 4095, 10us, 1s}; }
    Microseconds set_exposure(Microseconds exposure, const Deadline& /*deadline*/) override {
        return exposure;
    }
    void start(TriggerSource /*source*/, const Deadline& /*deadline*/) override { frames_.clear(); }
    void stop(const Deadline& /*deadline*/) override {}

    void trigger(const Deadline& /*deadline*/) override {
        frames_.insert(frames_.end(), lit_ == 1 && slip_ == Slip::extra_frame ? 2 : 1, lit_);
        if (lit_ == 2 && slip_ == Slip::skipped_id) ++id_;
    }

    std::uint32_t next_frame(std::span<std::uint16_t> pixels, const Deadline& /*deadline*/) override {
        if (frames_.empty()) throw Error(ErrorCode::timeout, "no frame");
        pixels[0] = frames_.front();
        frames_.pop_front();
        return ++id_;
    }

    int& lit_;
    Slip slip_;
    std::deque<std::uint16_t> frames_;
    std::uint32_t id_ = 0;
};

std::vector<std::uint16_t> capture(Slip slip, int& lit) {
    std::vector<std::unique_ptr<Device>> lights;
    lights.push_back(std::make_unique<Bench>(lit, slip));
    acquisition::Rig rig(make_stepped_head(std::make_unique<Bench>(lit, slip), std::move(lights),
                                           {{0, {1, 450}, 1ms}, {0, {2, 660}, 1ms}, {0, {3, 850}, 1ms}}));
    std::vector<std::uint16_t> pixels(3);
    rig.expose(
        {{0, 1ms, 1ms}, {1, 1ms, 1ms}, {2, 1ms, 1ms}}, {},
        [&](std::size_t step) { return std::span(&pixels[step], 1); }, [](std::size_t) {});
    return pixels;
}

}  // namespace

TEST_CASE("a sequence that runs a step out, or skips a frame id, fails the capture") {
    int lit = 0;
    CHECK(capture(Slip::none, lit) == std::vector<std::uint16_t>{1, 2, 3});
    CHECK_FAILS(capture(Slip::extra_frame, lit), capture, "more frames than it was triggered for");
    CHECK_FAILS(capture(Slip::skipped_id, lit), capture, "lost or repeated before step 1");
    CHECK(lit == 0);
}

}  // namespace albedo::test
