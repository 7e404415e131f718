#include "streaming/faulty_instrument.hpp"

#include <thread>

#include "drivers/open/link.hpp"

namespace albedo::test {
namespace {

using namespace std::chrono_literals;
using Clock = Deadline::Clock;
using Packet = std::vector<std::uint8_t>;

/// Decides when the planned fault strikes.
class Striker {
public:
    void follow(const Plan& plan, std::size_t steps) {
        plan_ = plan;
        random_.seed(plan.seed);
        steps_ = steps;
        struck_ = false;
        aim();
    }

    /// Each sequence gets one strike, while there are any left.
    void aim() {
        aimed_ = plan_.strikes > 0;
        step = below(steps_);
        packets_ = below(2 * steps_ + 12);
        bytes_ = below(2) == 0 ? below(400) : below(steps_ * 32'000);
    }

    bool is(Fault fault) const { return aimed_ && plan_.fault == fault; }

    bool strikes(Fault fault, bool due = true) {
        if (!is(fault) || !due) return false;
        aimed_ = false;
        --plan_.strikes;
        return struck_ = true;
    }

    bool at_packet(Fault fault) { return is(fault) && strikes(fault, packets_-- == 0); }

    /// How many of these bytes pass before it strikes, if it does.
    std::optional<std::size_t> at_byte(Fault fault, std::size_t size) {
        if (!is(fault)) return std::nullopt;
        if (strikes(fault, bytes_ < size)) return bytes_;
        bytes_ -= size;
        return std::nullopt;
    }

    std::size_t below(std::size_t end) { return random_() % end; }
    bool struck() const { return struck_; }

    std::size_t step = 0;

private:
    Plan plan_;
    std::mt19937_64 random_;
    std::size_t steps_ = 1;
    std::size_t packets_ = 0;
    std::size_t bytes_ = 0;
    bool aimed_ = false;
    bool struck_ = false;
};

/// Its LED stays lit until it is switched off, so that a host which forgets that is found out.
class FaultyBoard final : public wire::Board {
public:
    FaultyBoard(const std::string& address, Striker& striker) : striker_(striker) {
        Address parsed(address);
        inner_ = make_simulation(parsed);
    }

    wire::Identity identity() const override {
        wire::Identity identity = inner_->identity();
        if (is_another) identity.serial.front() = 'X';
        return identity;
    }

    wire::Sensor sensor() const override { return inner_->sensor(); }
    wire::Led led(std::uint8_t index) const override { return inner_->led(index); }
    wire::Interferometer interferometer() const override { return inner_->interferometer(); }
    std::uint64_t now_us() const override { return inner_->now_us(); }
    std::int32_t temperature_millicelsius() const override { return inner_->temperature_millicelsius(); }
    std::optional<std::uint32_t> apply(wire::Setting setting) override { return inner_->apply(setting); }

    void lights_off() override {
        if (steps_ > 0) striker_.aim();
        lit = stuck_ = false;
        steps_ = moved_px_ = 0;
        slip_ = 0;
    }

    void begin(const wire::Step& step) override {
        if (steps_ == 0) ++sequences;
        due_ = steps_++ == striker_.step;
        step_ = step;
        lit = step.led != wire::no_led;
        if (striker_.strikes(Fault::step_late, due_ && step.index > 0)) slip_ = -1;
        if (striker_.strikes(Fault::step_early, due_)) slip_ = 1;
        if (striker_.strikes(Fault::seed_moves, due_ && step.index > 0)) moved_px_ = 1 + striker_.below(16);
        stuck_ = striker_.strikes(Fault::stuck, due_);

        // A light that has slipped shows the LED of another step, while all counters look right.
        wire::Step real = step;
        real.led = std::array<std::uint8_t, 7>{wire::no_led, 2, 1, 0, wire::no_led, 2, wire::no_led}.at(
            step.index + 1 + slip_);
        real.pulse_us = slip_ == 0                 ? step.pulse_us
                        : real.led == wire::no_led ? 0
                                                   : led(real.led).white_pulse_us;
        if (slip_ == 0) real.led = step.led;
        if (striker_.strikes(Fault::led_stays_dark, due_ && lit)) real.pulse_us = 0;
        if (striker_.strikes(Fault::frame_skipped, due_)) inner_->begin(real);
        inner_->begin(real);
    }

    std::optional<wire::Outcome> finish() override {
        if (stuck_) return std::nullopt;
        wire::Outcome outcome = inner_->finish().value();
        outcome.pulse_us = step_.pulse_us;
        if (striker_.strikes(Fault::led_reports_off, due_ && lit)) outcome.pulse_us = 0;
        if (striker_.strikes(Fault::pulse_short, due_ && lit)) --outcome.pulse_us;
        if (striker_.strikes(Fault::frame_short, due_))
            outcome.data = outcome.data.first(striker_.below(outcome.data.size()));
        outcome.failed = striker_.strikes(Fault::hardware, due_);
        if (moved_px_ > 0) outcome.data = with_first_seed_moved(outcome.data);
        return outcome;
    }

    bool lit = false;
    bool is_another = false;
    std::size_t sequences = 0;

private:
    /// Shifts the top left quarter to the left.
    wire::Bytes with_first_seed_moved(wire::Bytes frame) {
        frame_.assign(frame.begin(), frame.end());
        const std::size_t row_bytes = std::size_t{2} * sensor().width;
        for (std::size_t start = 0; start < frame.size() / 2; start += row_bytes)
            std::ranges::copy(frame.subspan(start + 2 * moved_px_, row_bytes / 2 - 2 * moved_px_),
                              &frame_[start]);
        return frame_;
    }

    std::shared_ptr<wire::Board> inner_;
    Striker& striker_;
    wire::Step step_;
    std::size_t steps_ = 0;
    std::size_t moved_px_ = 0;
    int slip_ = 0;
    bool due_ = false;
    bool stuck_ = false;
    Packet frame_;
};

bool is_event(const Packet& packet, wire::Type type) {
    return packet[3] == static_cast<std::uint8_t>(type);
}

}  // namespace

struct FaultyInstrument::State {
    /// One direction of the line.
    struct Lane {
        std::deque<std::uint8_t> bytes;
        Packet held;
    };

    explicit State(std::string where) : address(std::move(where)), board(address, striker) { reboot(); }

    void reboot() { device.emplace(board, outbox, drivers::fast_crc32); }
    bool plugged() const { return Clock::now() >= back_at; }

    /// Lets the device do one piece of work.
    void run() {
        const std::size_t count = std::min(requests.bytes.size(), device->inbox().size());
        std::copy_n(requests.bytes.begin(), count, device->inbox().begin());
        requests.bytes.erase(requests.bytes.begin(), requests.bytes.begin() + static_cast<long>(count));
        device->received(count);
        const wire::Bytes packet = device->poll();
        if (!packet.empty()) pass_frames({packet.begin(), packet.end()});
    }

    /// Faults that take a record together with its data.
    void pass_frames(const Packet& packet) {
        const bool is_record = is_event(packet, wire::Type::record);
        if (is_record) {
            const std::size_t step = packet[wire::header_size + 4];
            const bool due = step == striker.step;
            if (step == 0 && striker.strikes(Fault::old_frames, !frames.empty()))
                for (const Packet& old : frames) carry(old, answers);
            if (step == 0) frames.clear();
            if (striker.strikes(Fault::frame_repeated, due && step > 0))
                for (const Packet& old : std::span(frames).subspan(frame_start)) carry(old, answers);
            frame_start = frames.size();
            diverted = striker.strikes(Fault::frame_lost, due)         ? &lost_frame
                       : striker.strikes(Fault::frames_reordered, due) ? &late_frame
                                                                       : nullptr;
            if (diverted) diverted->clear();
        }
        const bool of_frame = is_record || is_event(packet, wire::Type::data);
        if (of_frame) frames.push_back(packet);
        if (of_frame && diverted) return diverted->push_back(packet);
        carry(packet, answers);
        if (!is_record && !diverted)
            for (const Packet& late : std::exchange(late_frame, {})) carry(late, answers);
    }

    void carry(Packet packet, Lane& lane) {
        if (striker.at_packet(Fault::silence)) silent_until = Clock::now() + 100ms * (1 + striker.below(80));
        if (striker.at_packet(Fault::slow_link)) byte_time = 1us * (1 + striker.below(8));
        if (striker.at_packet(Fault::stalled_host)) stall = 100ms * (1 + striker.below(15));
        if (!plugged() || Clock::now() < silent_until || striker.at_packet(Fault::packet_lost)) return;
        if (striker.at_packet(Fault::packets_reordered)) return lane.held.swap(packet);
        if (striker.at_packet(Fault::packet_repeated)) carry(packet, lane);
        if (striker.at_packet(Fault::packet_cut)) packet.resize(striker.below(packet.size()));
        if (striker.at_packet(Fault::bit_flipped))
            packet[striker.below(packet.size())] ^= 1 << striker.below(8);
        for (const Fault fault : {Fault::reboot, Fault::unplugged, Fault::another_device})
            if (const auto passed = striker.at_byte(fault, packet.size())) {
                packet.resize(*passed);
                cut(fault);
            }
        lane.bytes.insert(lane.bytes.end(), packet.begin(), packet.end());
        lane.bytes.insert(lane.bytes.end(), lane.held.begin(), lane.held.end());
        lane.held.clear();
    }

    /// A device may have its own power, and another may take its place without the line noticing.
    void cut(Fault fault) {
        board.is_another = fault == Fault::another_device;
        if (fault != Fault::unplugged || striker.below(2) == 0) reboot();
        if (fault == Fault::unplugged || (board.is_another && striker.below(2) == 0)) {
            back_at = Clock::now() + (striker.below(10) == 0 ? 24h : 1ms * striker.below(300));
            connected = false;
        }
    }

    std::string address;
    std::mutex mutex;
    Striker striker;
    FaultyBoard board;
    Packet outbox = Packet(30'000);
    std::optional<wire::Device> device;
    Lane requests;
    Lane answers;

    std::vector<Packet> frames;
    std::size_t frame_start = 0;
    std::vector<Packet> lost_frame;
    std::vector<Packet> late_frame;
    std::vector<Packet>* diverted = nullptr;

    bool connected = false;
    Clock::time_point back_at;
    Clock::time_point silent_until;
    Clock::duration byte_time{};
    Clock::duration stall{};
};

namespace {

using State = FaultyInstrument::State;

[[noreturn]] void unplugged() {
    throw Error(ErrorCode::disconnected, "it is unplugged");
}

class Line final : public drivers::ByteStream {
public:
    explicit Line(State& state) : state_(state) {}

    std::size_t read_some(std::span<std::uint8_t> bytes, Duration wait) override {
        std::unique_lock lock(state_.mutex);
        auto& queue = state_.answers.bytes;
        for (int round = 0; round < 8 && queue.empty(); ++round) state_.run();
        if (queue.empty() && !state_.connected) unplugged();
        const std::size_t count = std::min(bytes.size(), queue.size());
        std::copy_n(queue.begin(), count, bytes.begin());
        queue.erase(queue.begin(), queue.begin() + static_cast<long>(count));
        const Duration pause =
            count > 0 ? static_cast<long>(count) * state_.byte_time + std::exchange(state_.stall, {})
                      : std::min<Duration>(wait, state_.board.lit ? 2ms : 20ms);
        lock.unlock();
        std::this_thread::sleep_for(pause);
        lock.lock();
        state_.device->watch();
        return count;
    }

    std::size_t write_some(std::span<const std::uint8_t> bytes, Duration /*wait*/) override {
        const std::lock_guard lock(state_.mutex);
        if (!state_.connected) unplugged();
        state_.carry({bytes.begin(), bytes.end()}, state_.requests);
        return bytes.size();
    }

private:
    State& state_;
};

class Socket final : public drivers::Tap {
public:
    explicit Socket(State& state) : state_(state) {}

    /// What was under way stays on the line, as it does in a serial port's buffers.
    std::unique_ptr<drivers::ByteStream> connect(const Connect& /*real*/) override {
        const std::lock_guard lock(state_.mutex);
        if (!state_.plugged()) unplugged();
        state_.connected = true;
        state_.striker.aim();
        return std::make_unique<Line>(state_);
    }

private:
    State& state_;
};

}  // namespace

FaultyInstrument::FaultyInstrument(const std::string& address) : state_(std::make_unique<State>(address)) {}
FaultyInstrument::~FaultyInstrument() = default;

std::shared_ptr<Connection> FaultyInstrument::connect() {
    return std::make_shared<Connection>(Source(state_->address, std::make_unique<Socket>(*state_)));
}

void FaultyInstrument::follow(const Plan& plan) {
    const std::lock_guard lock(state_->mutex);
    state_->striker.follow(plan, state_->board.identity().leds > 0 ? 5 : scans);
    if (std::exchange(state_->board.is_another, false)) state_->reboot();
    state_->back_at = state_->silent_until = {};
    state_->byte_time = state_->stall = {};
}

bool FaultyInstrument::struck() const {
    const std::lock_guard lock(state_->mutex);
    return state_->striker.struck();
}

bool FaultyInstrument::is_lit() {
    const std::lock_guard lock(state_->mutex);
    state_->device->watch();
    return state_->board.lit;
}

std::size_t FaultyInstrument::sequences() const {
    const std::lock_guard lock(state_->mutex);
    return state_->board.sequences;
}

}  // namespace albedo::test
