// The real driver and the checks above it, against a virtual head that misbehaves.
#include <atomic>

#include "drivers/open/open_device.hpp"
#include "drivers/open/server.hpp"
#include "sdk/acquisition/connection.hpp"
#include "support/support.hpp"

namespace albedo::test {
namespace {

using drivers::ByteStream;

constexpr const char* small_head = "virtual:head?size=200&bands=3";

enum class Fault {
    none,
    skipped_frame,
    led_reports_off,
    led_stays_dark,
    shorter_pulse,
    short_frame,
    hardware,
    stuck,
    flipped_byte,
    lost_bytes,
    unplugged
};

/// The fault strikes the second step of the next `strikes` sequences.
struct Plan {
    std::atomic<Fault> fault = Fault::none;
    std::atomic<int> strikes = 0;
    std::atomic<bool> striking = false;
    std::atomic<bool> lit = false;

    bool is(Fault kind) const { return striking && fault == kind; }
};

class FaultyBoard final : public wire::Board {
public:
    FaultyBoard(std::shared_ptr<wire::Board> inner, Plan& plan) : inner_(std::move(inner)), plan_(plan) {}

    wire::Identity identity() const override { return inner_->identity(); }
    wire::Sensor sensor() const override { return inner_->sensor(); }
    wire::Led led(std::uint8_t index) const override { return inner_->led(index); }
    std::uint64_t now_us() const override { return inner_->now_us(); }
    std::int32_t temperature_millicelsius() const override { return inner_->temperature_millicelsius(); }
    std::optional<std::uint32_t> apply(wire::Setting setting) override { return inner_->apply(setting); }
    void lights_off() override { plan_.lit = false; }

    void begin(const wire::Step& step) override {
        if (step.index == 1) plan_.striking = plan_.strikes-- > 0;
        if (step.index == 0) plan_.striking = false;
        wire::Step real = step;
        if (plan_.is(Fault::led_stays_dark)) real.pulse_us = 0;
        if (plan_.is(Fault::skipped_frame)) inner_->begin(real);
        inner_->begin(real);
        pulse_us_ = step.pulse_us;
        plan_.lit = true;
    }

    std::optional<wire::Outcome> finish() override {
        if (plan_.is(Fault::stuck)) return std::nullopt;
        wire::Outcome outcome = inner_->finish().value();
        outcome.pulse_us = plan_.is(Fault::led_reports_off) ? 0
                           : plan_.is(Fault::shorter_pulse) ? pulse_us_ - 1
                                                            : pulse_us_;
        outcome.failed = plan_.is(Fault::hardware);
        if (plan_.is(Fault::short_frame)) outcome.data = outcome.data.first(1000);
        return outcome;
    }

private:
    std::shared_ptr<wire::Board> inner_;
    Plan& plan_;
    std::uint32_t pulse_us_ = 0;
};

class FaultyLine final : public ByteStream {
public:
    FaultyLine(std::unique_ptr<ByteStream> inner, Plan& plan) : inner_(std::move(inner)), plan_(plan) {}

    std::size_t read_some(std::span<std::uint8_t> bytes, Duration wait) override {
        if (plan_.is(Fault::unplugged)) throw Error(ErrorCode::disconnected, "unplugged");
        const std::size_t count = inner_->read_some(bytes, wait);
        if (count < 1000 || !(plan_.is(Fault::flipped_byte) || plan_.is(Fault::lost_bytes))) return count;
        plan_.striking = false;
        if (plan_.fault == Fault::lost_bytes) return count / 2;
        // Further apart than a reply is long, so that one of them hits a frame.
        bytes[count / 2] ^= 4;
        bytes[count / 2 + 300] ^= 4;
        return count;
    }

    std::size_t write_some(std::span<const std::uint8_t> bytes, Duration wait) override {
        return inner_->write_some(bytes, wait);
    }

private:
    std::unique_ptr<ByteStream> inner_;
    Plan& plan_;
};

struct FaultyHead {
    FaultyHead() {
        expected = measure(calibrated(small_head));
        Address address(small_head);
        auto line =
            drivers::connect_in_process(std::make_shared<FaultyBoard>(make_simulation(address), plan));
        connection = std::make_shared<Connection>(
            drivers::open_protocol_device(std::make_unique<FaultyLine>(std::move(line), plan),
                                          acquisition::Rig::reply_deadline()),
            nullptr);
    }

    Stream stream(Fault fault, int strikes) {
        plan.fault = fault;
        plan.strikes = strikes;
        return begin_stream(connection, {.run = sandbox / "run", .overwrite = true});
    }

    Sandbox sandbox;
    Plan plan;
    Table expected;
    std::shared_ptr<Connection> connection;
};

}  // namespace

TEST_CASE_METHOD(FaultyHead,
                 "a frame that is lost, partial, unlit or damaged is retried, and then reported") {
    for (const Fault fault :
         {Fault::skipped_frame, Fault::led_reports_off, Fault::led_stays_dark, Fault::shorter_pulse,
          Fault::short_frame, Fault::flipped_byte, Fault::lost_bytes}) {
        CAPTURE(fault);
        Stream once = stream(fault, 1);
        const Capture capture = once.next();
        once.close();
        CHECK(capture.info().retries == 1);
        CHECK(rms_difference(capture.table().spectra, expected.spectra) < 5e-4);
        CHECK_THAT(read_file(sandbox / "run/journal.jsonl"), Catch::Contains("retry"));

        CHECK_FAILS(stream(fault, 100).next(), capture, "VH-0001: 3 attempts failed");
        CHECK_FALSE(plan.lit);
        CHECK(Run::open(sandbox / "run").info().captures == 0);
    }
}

TEST_CASE_METHOD(FaultyHead, "a hardware fault is reported without a retry") {
    CHECK_FAILS(stream(Fault::hardware, 1).next(), device, "hardware fault");
    CHECK_FALSE(plan.lit);
}

TEST_CASE_METHOD(FaultyHead,
                 "a wait for a stuck device times out, can be cancelled, and leaves the LEDs off") {
    Stream stuck = stream(Fault::stuck, 1);
    while (!plan.striking) REQUIRE_FALSE(stuck.ready(0.01));
    CHECK_FAILS(stuck.next(0.05), timeout, "no capture came");
    CHECK(plan.lit);
    stuck.cancel();
    CHECK_FALSE(stuck.has_next());
    CHECK_FALSE(plan.lit);
    CHECK(stream(Fault::none, 0).next().seeds().size() == 4);
}

TEST_CASE_METHOD(FaultyHead, "the error for a lost device says that its LEDs may be on") {
    CHECK_FAILS(stream(Fault::unplugged, 1).next(), disconnected, "LEDs may be on");
}

}  // namespace albedo::test
