#include "parsers/targets.hpp"

#include <fmt/format.h>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "drivers/parts.hpp"
#include "drivers/registry.hpp"
#include "drivers/transports/bytes.hpp"
#include "sdk/acquisition/rig.hpp"
#include "wire/device.hpp"

namespace albedo::test {
namespace {

using namespace drivers;
using namespace std::chrono_literals;
using wire::Type;
using Answers = std::vector<std::string>;

/// An input is the answers to each of the driver's writes, with this between them.
constexpr std::string_view separator = "<|>";

template <class... Fields>
std::string encoded(const Fields&... fields) {
    std::array<std::uint8_t, 128> bytes{};
    return std::string(as_text(std::span(bytes).first(wire::Writer(bytes)(fields...).size())));
}

/// For the open protocol an input holds packets as a length, a type and a payload. They get right checksums
/// here, since no fuzzer would get past those.
std::string sealed(std::string_view packets, std::uint16_t id) {
    std::string bytes;
    while (packets.size() >= 2) {
        std::array<std::uint8_t, 256 + wire::framing_size> packet{};
        const auto payload = packets.substr(2, static_cast<std::uint8_t>(packets[0]));
        std::ranges::copy(payload, wire::payload_space(packet).begin());
        bytes += as_text(wire::seal(packet, packets[1], id, payload.size()));
        packets.remove_prefix(2 + payload.size());
    }
    return bytes;
}

template <class... Fields>
std::string packet(Type type, const Fields&... fields) {
    const std::string payload = encoded(fields...);
    return encoded(static_cast<std::uint8_t>(payload.size()), type) + payload;
}

template <class... Fields>
std::string reply(Type type, const Fields&... fields) {
    return packet(static_cast<Type>(static_cast<int>(type) | wire::reply_bit), wire::Status::ok, fields...);
}

/// Plays the device, without ever waiting. It hangs up when the driver keeps reading in vain.
class Script final : public Tap, public ByteStream {
public:
    Script(std::string_view input, bool seals, int fact) : input_(input), seals_(seals), fact_(fact) {}

    std::unique_ptr<ByteStream> connect(const Connect& /*real*/) override {
        return std::make_unique<End>(*this);
    }
    int learn(const std::function<int()>& /*real*/) override { return fact_; }

private:
    struct End final : ByteStream {
        explicit End(ByteStream& played) : script(played) {}
        std::size_t read_some(std::span<std::uint8_t> bytes, Duration wait) override {
            return script.read_some(bytes, wait);
        }
        std::size_t write_some(std::span<const std::uint8_t> bytes, Duration wait) override {
            return script.write_some(bytes, wait);
        }
        void remind(std::span<const std::uint8_t> /*bytes*/, const Deadline& /*deadline*/) override {}
        ByteStream& script;
    };

    std::size_t read_some(std::span<std::uint8_t> bytes, Duration /*wait*/) override {
        if (unread_.empty() && ++silences_ > 4) fail(ErrorCode::disconnected, "it has hung up");
        const std::size_t count = unread_.copy(reinterpret_cast<char*>(bytes.data()), bytes.size());
        unread_.erase(0, count);
        return count;
    }

    std::size_t write_some(std::span<const std::uint8_t> bytes, Duration /*wait*/) override {
        const std::string_view answer = input_.substr(0, input_.find(separator));
        input_.remove_prefix(std::min(input_.size(), answer.size() + separator.size()));
        unread_ += seals_ ? sealed(answer, bytes[4] | bytes[5] << 8) : answer;
        silences_ = 0;
        return bytes.size();
    }

    std::string_view input_;
    bool seals_;
    int fact_;
    std::string unread_;
    int silences_ = 0;
};

/// Takes one frame, scan or pulse, unless the device declares a size that is lawful but slow to try.
void use(std::unique_ptr<Device> device, const Deadline& deadline) {
    device->description();
    if (Lamp* lamp = device->lamp()) {
        const Channel channel{1, 460, 100, 1};
        lamp->limits(channel);
        lamp->select(channel, 1ms, deadline);
        return lamp->confirm(deadline);
    }
    device->temperature_celsius(deadline);
    acquisition::Rig rig(std::move(device));
    if (Spectrometer* spectrometer = rig.device().spectrometer()) {
        calibration::Scans scans;
        if (spectrometer->optics().points <= 1 << 16) rig.scan(1, {}, scans, [](std::size_t) {});
    } else if (rig.device().camera() && rig.device().light()) {
        const Sensor sensor = rig.device().camera()->sensor();
        std::vector<std::uint16_t> frame(
            std::min(std::size_t{1} * sensor.width * sensor.height, std::size_t{1} << 16));
        rig.expose(
            {{0, 100us, 100us}}, {}, [&](std::size_t) { return std::span(frame); }, [](std::size_t) {});
    }
}

ParserTarget driver_target(const std::string& name, const std::string& address, const Answers& answers,
                           int fact = 0) {
    return {name, join(answers, separator), [=](std::string_view input) {
                Script script(input, address.starts_with("tcp"), fact);
                const Deadline deadline(20s);
                use(open_device(address, script, deadline), deadline);
            }};
}

Answers open_answers(const Answers& description, const Answers& preparation, const std::string& events) {
    Answers answers = description;
    answers.push_back(reply(Type::health, wire::Health()));
    answers.insert(answers.end(), preparation.begin(), preparation.end());
    answers.insert(answers.end(), {reply(Type::arm), reply(Type::trigger, 1U) + events, reply(Type::stop),
                                   reply(Type::stop)});
    return answers;
}

// Requests are numbered from 1, and a record names its `arm` by that number.
const wire::Led led{460'000, 10, 1000, 100, 500};

Answers head_answers() {
    return open_answers(
        {reply(Type::hello, wire::Identity{wire::has_camera, 1, {"H"}}),
         reply(Type::describe_sensor, wire::Sensor{2, 2, 4095, 10, 1000}), reply(Type::describe_led, led)},
        {reply(Type::load_step, wire::Step{0, 0, 100, 100})},
        packet(Type::record, wire::Record{1, 0, 0, 0, 100, 100, 7, 1, 0, 8, 6}) +
            packet(Type::data, wire::Data{7, 0}, 1U) + packet(Type::data, wire::Data{7, 4}, 2U));
}

Answers interferometer_answers() {
    std::string events = packet(Type::record, wire::Record{.trigger = 1, .bytes = 256, .arm_id = 4});
    for (std::uint32_t offset = 0; offset < 256; offset += 32)
        events += packet(Type::data, wire::Data{0, offset}, wire::Text());
    return open_answers(
        {reply(Type::hello, wire::Identity{wire::has_interferometer, 0, {"F"}}),
         reply(Type::describe_interferometer, wire::Interferometer{3e-5, 4000, 9000, 64, 1000, 1000})},
        {}, events);
}

Answers controller_answers() {
    return {
        reply(Type::hello, wire::Identity{wire::has_trigger_line, 2, {"L"}}),
        reply(Type::describe_led, led),
        reply(Type::describe_led, led),
        reply(Type::stop),
        reply(Type::load_step, wire::Step{0, 1, 1000}),
        reply(Type::arm),
        reply(Type::credit) + packet(Type::record, wire::Record{.led = 1, .pulse_us = 1000, .arm_id = 6})};
}

Answers gardasoft_answers() {
    return {"VR RT220 (HW02) V031\n\r>",
            "TT0>",
            "GT0>",
            "RS1,0>",
            "RS2,0>",
            "GR>",
            "VL1,0,1.000>",
            "RP1,1>",
            "RT1,1000us,20us,100.000 Err 5>",
            "ST1 CH 1, MD 1, CS 0.000A, S 100.0, DL 20.0us, PU 1.000ms>",
            "GR Evt0,128;>"};
}

Answers coolled_answers() {
    const std::string loaded = "LAM:A:460\r\nLAM:B:490\r\nLAM:C:550\r\nLAM:D:635\r\n";
    return {"XMODEL=pE-4000\r\n",
            "",
            loaded,
            "CSSAXF000BXF000CXF000DXF000\r\n",
            "",
            loaded,
            "",
            loaded,
            "CSSASF100BXF000CXF000DXF000\r\n"};
}

Answers neospectra_answers() {
    std::string values;
    std::string axis;
    for (std::int64_t i = 0; i < 65; ++i) {
        values += encoded(i << 30);
        axis += encoded((4000 + i) << 30);
    }
    values.resize(32768);
    axis.resize(32768);
    return {encoded(4U) + "NS-1", encoded(65544U, 0U, 65U) + values + axis};
}

Answers ocean_answers() {
    const auto slot = [](char index, std::string text) {
        text.resize(15);
        return std::string{5, index} + text;
    };
    const std::string spectrum = std::string(512, 'x') + 'i';
    return {"",
            "",
            slot(0, "NQ1"),
            slot(1, "900"),
            slot(2, "3.2"),
            slot(3, "-1e-4"),
            slot(4, "0"),
            slot(14, "1"),
            slot(6, "0.9"),
            slot(7, "1e-6"),
            slot(17, encoded(std::uint16_t{1}, std::int16_t{-50}, 60000U)),
            "",
            "",
            "",
            encoded(std::int16_t{-50}),
            spectrum,
            spectrum,
            spectrum};
}

Answers opus_answers() {
    Answers answers{"8.2\n",   "OK\n",     "OK\n",       "OK\n16\n",  "OK\nB3\n",
                    "OK\n2\n", "OK\nPW\n", "OK\n9000\n", "OK\n4000\n"};
    for (const int points : {30, 21}) {
        std::string data = fmt::format("OK\n{}\n{}\n4000\n0,5\n", points, 3990 + 10 * points);
        for (int i = 0; i < points; ++i) data += fmt::format("{}\n", i * i);
        answers.insert(answers.end(), {"OK\n1\n\"C:\\a.0\" 1\n", "OK\n", "OK\n", "OK\n", data, data, "OK\n"});
    }
    return answers;
}

/// Faults if the device side lets a host pass an LED's limits.
class StrictBoard final : public wire::Board {
public:
    wire::Identity identity() const override { return {wire::has_camera | wire::has_trigger_line, 2}; }
    wire::Sensor sensor() const override { return {2, 2, 4095, 10, 5000}; }
    wire::Led led(std::uint8_t index) const override { return std::array{test::led, test::led}.at(index); }
    std::uint64_t now_us() const override { return now_ += 100; }
    std::int32_t temperature_millicelsius() const override { return 0; }
    std::uint32_t trigger_edges() const override { return static_cast<std::uint32_t>(now_ / 5000); }
    std::optional<wire::Outcome> finish() override { return wire::Outcome{.data = frame_}; }
    void lights_off() override {}

    void begin(const wire::Step& step) override {
        ++steps;
        if (step.led == wire::no_led) return;
        if (step.pulse_us > test::led.max_pulse_us || now_ < rested_at_.at(step.led))
            throw std::logic_error("an LED's limit was passed");
        rested_at_.at(step.led) = now_ + std::uint64_t{2} * step.pulse_us;
    }

    int steps = 0;

private:
    mutable std::uint64_t now_ = 0;
    std::array<std::uint64_t, 2> rested_at_{};
    std::array<std::uint8_t, 8> frame_{};
};

void run_firmware(std::string_view requests) {
    StrictBoard board;
    std::array<std::uint8_t, 128> outbox{};
    wire::Device device(board, outbox);
    for (int idle = 0; idle < 100; idle += requests.empty() ? 1 : 0) {
        const std::size_t count =
            requests.copy(reinterpret_cast<char*>(device.inbox().data()), device.inbox().size());
        requests.remove_prefix(count);
        device.received(count);
        const wire::Bytes sent = device.poll();
        if (!sent.empty() && wire::find_packet(sent, wire::max_payload).consumed != sent.size())
            throw std::logic_error("the device sent a broken packet");
    }
    if (board.steps == 0) fail(ErrorCode::device, "no step was taken");
}

std::string requests() {
    return packet(Type::hello) + packet(Type::describe_led, std::uint8_t{1}) +
           packet(Type::set, wire::Setting{wire::Key::watchdog_ms, 60}) +
           packet(Type::load_step, wire::Step{0, 1, 900, 900}) +
           packet(Type::load_step, wire::Step{1, 1, 900, 900}) + packet(Type::arm, wire::Arm{{}, 2}) +
           packet(Type::credit, 9U) + packet(Type::trigger) + packet(Type::health);
}

}  // namespace

std::vector<ParserTarget> device_targets() {
    return {
        ParserTarget{"framing", sealed(requests(), 1), run_firmware},
        ParserTarget{"firmware", requests(), [](std::string_view input) { run_firmware(sealed(input, 1)); }},
        driver_target("head", "tcp://head:1", head_answers()),
        driver_target("interferometer", "tcp://interferometer:1", interferometer_answers()),
        driver_target("controller", "tcp://controller:1", controller_answers()),
        driver_target("gardasoft", "gardasoft:/script", gardasoft_answers()),
        driver_target("coolled", "coolled:/script?settle_ms=0", coolled_answers()),
        driver_target("neospectra", "neospectra://script?points=65", neospectra_answers()),
        driver_target("ocean", "ocean:script", ocean_answers(), 0x1028),
        driver_target("opus", "opus://script?experiment=a&folder=b", opus_answers()),
    };
}

}  // namespace albedo::test
