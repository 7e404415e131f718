#include "wire/device.hpp"

#include <random>

#include "core/text.hpp"
#include "support/support.hpp"

namespace albedo::test {
namespace {

using namespace wire;
using Octets = std::vector<std::uint8_t>;

/// The head of the test vectors, and a host's end of its line.
struct Bench final : Board {
    Identity identity() const override { return {capabilities, 1, {"T-1"}, {"Test head"}, {"1.0"}}; }
    Sensor sensor() const override { return {2, 2, 4095, 20, 10000, 0}; }
    Led led(std::uint8_t /*index*/) const override { return {660'000, 10, 1000, 400, 100}; }
    std::uint64_t now_us() const override { return clock_us; }
    std::int32_t temperature_millicelsius() const override { return 21'500; }
    std::uint32_t trigger_edges() const override { return edges; }
    void lights_off() override { lit = false; }

    void begin(const Step& step) override {
        lit = true;
        steps.push_back(step);
    }

    std::optional<wire::Outcome> finish() override {
        if (stuck) return std::nullopt;
        lit = false;
        return wire::Outcome{.pulse_us = steps.back().pulse_us,
                             .exposure_us = steps.back().exposure_us,
                             .counter = 7,
                             .data = pixels};
    }

    /// Byte by byte, as a serial line would deliver them. Returns what the device sends.
    std::vector<Octets> feed(Bytes bytes) {
        std::vector<Octets> sent;
        const auto drain = [&] {
            for (Bytes packet; !(packet = device.poll()).empty();)
                sent.emplace_back(packet.begin(), packet.end());
        };
        drain();
        for (const std::uint8_t byte : bytes) {
            device.inbox().front() = byte;
            device.received(1);
            drain();
        }
        return sent;
    }

    template <class Request = Nothing>
    std::vector<Octets> ask(Type type, Request request = {}) {
        Octets buffer(64);
        return feed(seal(buffer, static_cast<std::uint8_t>(type), ++id,
                         Writer(payload_space(buffer))(request).size()));
    }

    void arm(std::uint8_t count, TriggerSource source = TriggerSource::software) {
        ask(Type::hello);
        for (std::uint8_t index = 0; index < count; ++index) ask(Type::load_step, Step{index, 0, 1000, 1000});
        ask(Type::arm, Arm{source, count});
        ask(Type::credit, std::uint32_t{100});
    }

    explicit Bench(std::uint16_t declared = has_camera) : capabilities(declared) {}

    std::uint16_t capabilities;
    std::uint64_t clock_us = 5000;
    std::uint32_t edges = 0;
    bool lit = false;
    bool stuck = false;
    std::vector<Step> steps;
    Octets pixels{1, 0, 2, 0, 3, 0, 0xFF, 0x0F};
    std::uint16_t id = 0;
    Octets outbox = Octets(128);
    Device device{*this, outbox};
};

template <class Message>
Message payload_of(const Octets& packet) {
    Message message;
    REQUIRE(Reader(Bytes(packet).subspan(header_size))(message));
    return message;
}

}  // namespace

TEST_CASE("the device holds the conversation of the published test vectors") {
    Bench bench;
    std::vector<Octets> sent;
    std::vector<Octets> expected;
    for (const std::string& line :
         split(read_text(source_file("firmware-protocol/test-vectors.txt")), '\n')) {
        if (line.empty() || line.front() == '#') continue;
        Octets bytes;
        for (const std::string& hex : split(line.substr(2), ' '))
            bytes.push_back(std::stoi(hex, nullptr, 16));
        if (line.front() == '<')
            expected.push_back(bytes);
        else
            std::ranges::move(bench.feed(bytes), std::back_inserter(sent));
    }
    REQUIRE(expected.size() == 20);
    CHECK(sent == expected);
}

TEST_CASE("an LED rests for its duty limit, even across a new session") {
    Bench bench;
    bench.arm(2);
    bench.ask(Type::trigger);
    CHECK(bench.steps.size() == 1);
    bench.clock_us += 9999;
    bench.arm(2);
    bench.ask(Type::trigger);
    CHECK(bench.steps.size() == 1);
    bench.clock_us += 1;
    bench.feed({});
    CHECK(bench.steps.size() == 2);
}

TEST_CASE("the LEDs go off when the host goes silent") {
    Bench bench;
    bench.stuck = true;
    bench.arm(1);
    bench.ask(Type::trigger);
    bench.clock_us += 1'000'000;
    bench.feed({});
    REQUIRE(bench.lit);
    bench.clock_us += 1;
    const auto sent = bench.feed({});
    CHECK_FALSE(bench.lit);
    CHECK(payload_of<Done>(sent.at(0)).status == Status::watchdog);
}

TEST_CASE("edges on the trigger line are counted even if they start nothing") {
    Bench bench(has_camera | has_trigger_line);
    bench.arm(1, TriggerSource::line);
    bench.edges = 3;
    CHECK(payload_of<Record>(bench.feed({}).at(0)).trigger == 3);
}

TEST_CASE("after any damage the device answers again, and never exceeds its pulse limit") {
    std::mt19937 random(1);
    Bench bench;
    bench.arm(1);
    for (int round = 0; round < 2000; ++round) {
        Octets buffer(64);
        for (std::uint8_t& byte : buffer) byte = random() % 4 == 0 ? random() : random() % 2;
        const std::size_t size = seal(buffer, 4 + random() % 8, random(), random() % 14).size();
        if (random() % 4 == 0) buffer[random() % size] ^= 1U << (random() % 8);
        bench.feed(Bytes(buffer).first(random() % 8 == 0 ? random() % size : size));
        bench.clock_us += random() % 5000;
    }
    CHECK(bench.steps.size() > 3);
    CHECK(std::ranges::max(bench.steps, {}, &Step::pulse_us).pulse_us <= 1000);
    bench.ask(Type::stop);
    bench.ask(Type::stop);
    CHECK(bench.ask(Type::hello).size() == 1);
}

}  // namespace albedo::test
