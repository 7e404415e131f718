#include "wire/device.hpp"

#include <algorithm>

namespace albedo::wire {
namespace {

constexpr std::uint32_t default_watchdog_ms = 1000;
constexpr std::uint32_t min_watchdog_ms = 50;
constexpr std::uint32_t max_watchdog_ms = 5000;
constexpr std::size_t data_header_size = 8;

}  // namespace

Device::Device(Board& board, Buffer outbox, Checksum checksum)
    : board_(board), identity_(board.identity()), outbox_(outbox), checksum_(checksum) {
    identity_.leds = std::min(identity_.leds, max_leds);
    board_.lights_off();
}

Bytes Device::poll() {
    count_line_triggers();
    const Search search =
        find_packet(Bytes(inbox_).first(inbox_size_), inbox_.size() - framing_size, checksum_);
    const Bytes reply = search.packet ? answer(*search.packet) : Bytes();
    std::copy(inbox_.begin() + search.consumed, inbox_.begin() + inbox_size_, inbox_.begin());
    inbox_size_ -= search.consumed;
    if (search.packet) return reply;

    watch();
    if (ending_) {
        const Done done = *ending_;
        ending_.reset();
        return event(Type::done, done);
    }
    return state_ == State::running ? run_sequence() : Bytes();
}

void Device::watch() {
    if (state_ >= State::armed && board_.now_us() - heard_at_us_ > std::uint64_t{watchdog_ms_} * 1000)
        halt(Status::watchdog);
}

Bytes Device::answer(const Packet& request) {
    // A line that echoes must not look like a living host.
    if (request.type >= static_cast<std::uint8_t>(Type::record)) return {};
    heard_at_us_ = board_.now_us();
    const Buffer payload = payload_space(outbox_);
    Writer reply(payload.subspan(1));
    payload[0] = static_cast<std::uint8_t>(handle(request, reply));
    return seal(outbox_, request.type | reply_bit, request.request_id, 1 + reply.size(), checksum_);
}

Status Device::handle(const Packet& request, Writer& reply) {
    const auto type = static_cast<Type>(request.type);
    if (request.version != protocol_version) return Status::wrong_version;
    if (state_ == State::no_session && type != Type::hello && type != Type::stop) return Status::no_session;

    const auto describe = [&](Capability part, auto description) {
        if ((identity_.capabilities & part) == 0) return Status::unsupported;
        reply((board_.*description)());
        return Status::ok;
    };
    Reader read(request.payload);
    switch (type) {
        case Type::hello:
            halt(Status::ok);
            state_ = State::idle;
            watchdog_ms_ = default_watchdog_ms;
            loaded_steps_ = 0;
            triggers_ = 0;
            armed_ = {};
            reply(identity_);
            return Status::ok;
        case Type::describe_sensor: return describe(has_camera, &Board::sensor);
        case Type::describe_interferometer: return describe(has_interferometer, &Board::interferometer);
        case Type::describe_led: {
            std::uint8_t index = 0;
            if (!read(index)) return Status::malformed;
            if (index >= identity_.leds) return Status::out_of_range;
            reply(board_.led(index));
            return Status::ok;
        }
        case Type::set: {
            Setting setting;
            return read(setting) ? set(setting, reply) : Status::malformed;
        }
        case Type::load_step: {
            Step step;
            return read(step) ? load(step, reply) : Status::malformed;
        }
        case Type::arm: {
            Arm wanted;
            return read(wanted) ? arm(wanted, request.request_id) : Status::malformed;
        }
        case Type::trigger: return trigger(request.request_id, reply);
        case Type::credit: return read(credit_) ? Status::ok : Status::malformed;
        case Type::stop: halt(Status::ok); return Status::ok;
        case Type::health:
            reply(Health{state_, board_.temperature_millicelsius(), triggers_, strobes_, records_});
            return Status::ok;
        default: return Status::unknown_request;
    }
}

Status Device::set(Setting setting, Writer& reply) {
    if (state_ != State::idle) return Status::wrong_state;
    if (setting.key == Key::watchdog_ms) {
        setting.value = watchdog_ms_ = std::clamp(setting.value, min_watchdog_ms, max_watchdog_ms);
    } else {
        const auto applied = board_.apply(setting);
        if (!applied) return Status::unsupported;
        setting.value = *applied;
    }
    reply(setting);
    return Status::ok;
}

Status Device::load(Step step, Writer& reply) {
    if (state_ != State::idle) return Status::wrong_state;
    if (step.index >= max_steps || step.index > loaded_steps_) return Status::out_of_range;
    if (step.led != no_led && step.led >= identity_.leds) return Status::out_of_range;

    const Led led = step.led == no_led ? Led() : board_.led(step.led);
    step.pulse_us = std::clamp(step.pulse_us, led.min_pulse_us, led.max_pulse_us);
    if ((identity_.capabilities & has_camera) != 0) {
        const Sensor sensor = board_.sensor();
        step.exposure_us = std::clamp(std::max(step.exposure_us, step.pulse_us), sensor.min_exposure_us,
                                      sensor.max_exposure_us);
        step.pulse_us = std::min(step.pulse_us, step.exposure_us);
    }
    steps_[step.index] = step;
    loaded_steps_ = step.index + 1;
    reply(step);
    return Status::ok;
}

Status Device::arm(Arm request, std::uint16_t request_id) {
    const bool scans = (identity_.capabilities & has_interferometer) != 0;
    if (state_ == State::running) return Status::wrong_state;
    if (request.source > TriggerSource::line || request.steps == 0 ||
        (!scans && request.steps > loaded_steps_))
        return Status::out_of_range;
    if (request.source == TriggerSource::line && (identity_.capabilities & has_trigger_line) == 0)
        return Status::unsupported;
    armed_ = request;
    record_.arm_id = request_id;
    credit_ = records_ = strobes_ = 0;
    trigger_request_.reset();
    ending_.reset();
    state_ = State::armed;
    return Status::ok;
}

Status Device::trigger(std::uint16_t request_id, Writer& reply) {
    // A request that is repeated because its reply was lost must not fire again.
    if (trigger_request_ != request_id) {
        if (state_ != State::armed || armed_.source != TriggerSource::software) return Status::wrong_state;
        trigger_request_ = request_id;
        ++triggers_;
        start_sequence();
    }
    reply(triggers_);
    return Status::ok;
}

void Device::count_line_triggers() {
    const std::uint32_t edges = board_.trigger_edges();
    const std::uint32_t fresh = edges - edges_seen_;
    edges_seen_ = edges;
    if (fresh == 0 || armed_.source != TriggerSource::line) return;
    // Edges that start nothing are counted too, so that the host sees the gap.
    triggers_ += fresh;
    if (state_ == State::armed) start_sequence();
}

void Device::start_sequence() {
    state_ = State::running;
    phase_ = Phase::waiting;
    step_ = 0;
    record_.trigger = triggers_;
}

Step Device::current_step() const {
    return (identity_.capabilities & has_interferometer) != 0 ? Step() : steps_[step_];
}

Bytes Device::run_sequence() {
    if (phase_ == Phase::sending) {
        if (!unsent_.empty()) return send_data();
        phase_ = Phase::waiting;
        if (++step_ == armed_.steps) {
            state_ = State::armed;
            return event(Type::done, Done{record_.trigger, Status::ok});
        }
    }
    if (phase_ == Phase::waiting) {
        if (records_ >= credit_) return {};
        const Step step = current_step();
        record_.time_us = board_.now_us();
        if (step.led != no_led) {
            if (record_.time_us < rested_at_us_[step.led]) return {};
            const std::uint32_t duty = std::max<std::uint32_t>(board_.led(step.led).max_duty_permille, 1);
            rested_at_us_[step.led] =
                record_.time_us + (std::uint64_t{step.pulse_us} * 1000 + duty - 1) / duty;
        }
        board_.begin(step);
        phase_ = Phase::exposing;
    }
    const auto outcome = board_.finish();
    return outcome ? announce(*outcome) : Bytes();
}

Bytes Device::announce(const Outcome& outcome) {
    if (outcome.failed) {
        halt(Status::hardware_fault);
        return {};
    }
    ++records_;
    if (outcome.pulse_us > 0) ++strobes_;
    record_ = {.trigger = record_.trigger,
               .step = step_,
               .led = current_step().led,
               .direction = outcome.direction,
               .pulse_us = outcome.pulse_us,
               .exposure_us = outcome.exposure_us,
               .counter = outcome.counter,
               .strobes = strobes_,
               .time_us = record_.time_us,
               .bytes = static_cast<std::uint32_t>(outcome.data.size()),
               .arm_id = record_.arm_id};
    unsent_ = outcome.data;
    phase_ = Phase::sending;
    return event(Type::record, record_);
}

Bytes Device::send_data() {
    const Data data{record_.counter, static_cast<std::uint32_t>(record_.bytes - unsent_.size())};
    const Bytes piece =
        unsent_.first(std::min(unsent_.size(), payload_space(outbox_).size() - data_header_size));
    unsent_ = unsent_.subspan(piece.size());
    return event(Type::data, data, piece);
}

void Device::halt(Status reason) {
    board_.lights_off();
    if (state_ != State::no_session) state_ = State::idle;
    trigger_request_.reset();
    ending_.reset();
    if (reason != Status::ok) ending_ = Done{record_.trigger, reason};
}

template <class Message>
Bytes Device::event(Type type, const Message& message, Bytes tail) {
    const Buffer payload = payload_space(outbox_);
    const std::size_t length = Writer(payload)(message).size();
    std::copy(tail.begin(), tail.end(), payload.subspan(length).begin());
    return seal(outbox_, static_cast<std::uint8_t>(type), 0, length + tail.size(), checksum_);
}

}  // namespace albedo::wire
