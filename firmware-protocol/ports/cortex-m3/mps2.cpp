// The port to Arm's MPS2 board with the AN385 image, as QEMU emulates it. Its eight user LEDs are the
// outputs.
#include "port.hpp"

namespace albedo::port {
namespace {

using Register = volatile std::uint32_t;

struct Uart {
    Register data, state, control, interrupt, divider;

    bool can_send() const { return (state & 1) == 0; }
    bool has_byte() const { return (state & 2) != 0; }
};

struct Timer {
    Register control, value, reload, interrupt;
};

template <class Block>
Block& at(std::uintptr_t address) {
    return *reinterpret_cast<Block*>(address);  // NOLINT(performance-no-int-to-ptr): a peripheral
}

constexpr std::uintptr_t pulse_timer = 0x40000000;
constexpr std::uintptr_t clock_timer = 0x40001000;
constexpr std::uintptr_t host_uart = 0x40004000;
constexpr std::uintptr_t probe_uart = 0x40005000;
constexpr std::uintptr_t outputs = 0x4002F004;
constexpr std::uintptr_t system_tick = 0xE000E010;
constexpr std::uintptr_t enabled_interrupts = 0xE000E100;

constexpr std::uint32_t ticks_per_us = 25;
constexpr std::array<std::uint32_t, 8> wavelengths_nm{405, 450, 525, 590, 660, 730, 850, 940};

constinit std::array<volatile std::uint8_t, 256> received{};
constinit volatile std::uint8_t received_end = 0;
constinit std::uint8_t received_begin = 0;

/// QEMU has no pins, so a second UART stands in for a probe on them. The byte E is an edge on the trigger
/// line, and any other asks for the outputs and for how many ticks each LED has been lit so far.
class Probe {
public:
    std::uint32_t edges() const { return edges_; }

    void note(std::uint32_t lit) {
        const std::uint32_t now = at<Timer>(clock_timer).value;
        for (std::size_t led = 0; led < lit_ticks_.size(); ++led)
            lit_ticks_[led] += (lit_ >> led & 1) * (changed_at_ - now);
        changed_at_ = now;
        lit_ = lit;
    }

    /// False if nothing was asked.
    bool serve() {
        Uart& uart = at<Uart>(probe_uart);
        if (!uart.has_byte()) return false;
        if (uart.data == 'E') return ++edges_ != 0;
        put(at<Register>(outputs));
        for (const std::uint32_t ticks : lit_ticks_) put(ticks);
        return true;
    }

private:
    static void put(std::uint32_t word) {
        for (int shift = 0; shift < 32; shift += 8) {
            while (!at<Uart>(probe_uart).can_send()) continue;
            at<Uart>(probe_uart).data = word >> shift & 0xFF;
        }
    }

    std::uint32_t edges_ = 0;
    std::uint32_t lit_ = 0;
    std::uint32_t changed_at_ = 0;
    std::array<std::uint32_t, wavelengths_nm.size()> lit_ticks_{};
};

constinit Probe probe;

void set_outputs(std::uint32_t lit) {
    at<Register>(outputs) = lit;
    probe.note(lit);
}

/// The timer's interrupt, so that a pulse ends on time whatever the main loop is doing.
void end_pulse() {
    at<Timer>(pulse_timer).control = 0;
    at<Timer>(pulse_timer).interrupt = 1;
    set_outputs(0);
}

/// A byte that finds no room is lost, and the protocol repeats its packet.
void take_bytes() {
    Uart& uart = at<Uart>(host_uart);
    uart.interrupt = 2;
    while (uart.has_byte()) {
        received[received_end] = static_cast<std::uint8_t>(uart.data);
        const auto next = static_cast<std::uint8_t>(received_end + 1);
        if (next != received_begin) received_end = next;
    }
}

[[gnu::used, gnu::section(".interrupts")]] void (*const interrupts[])() = {
    take_bytes, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, end_pulse};

class Mps2 final : public wire::Board {
public:
    wire::Identity identity() const override {
        return {
            wire::has_trigger_line, wavelengths_nm.size(), {"MPS2-0001"}, {"Albedo LED controller"}, {"1"}};
    }

    wire::Led led(std::uint8_t index) const override {
        return {.wavelength_pm = wavelengths_nm[index] * 1000,
                .min_pulse_us = 20,
                .max_pulse_us = 10'000'000,
                .white_pulse_us = 1000,
                .max_duty_permille = 500};
    }

    /// The timer wraps after 171 s, and the main loop asks far more often.
    std::uint64_t now_us() const override {
        const std::uint32_t now = ~at<Timer>(clock_timer).value;
        ticks_ += now - static_cast<std::uint32_t>(ticks_);
        return ticks_ / ticks_per_us;
    }

    std::int32_t temperature_millicelsius() const override { return INT32_MIN; }
    std::uint32_t trigger_edges() const override { return probe.edges(); }

    void begin(const wire::Step& step) override {
        outcome_ = {.pulse_us = step.pulse_us, .counter = outcome_.counter + 1};
        if (step.led == wire::no_led) return;
        Timer& timer = at<Timer>(pulse_timer);
        timer.reload = step.pulse_us * ticks_per_us;
        timer.value = step.pulse_us * ticks_per_us;
        set_outputs(1U << step.led);
        timer.control = 0b1001;
    }

    std::optional<wire::Outcome> finish() override {
        return at<Timer>(pulse_timer).control == 0 ? std::optional(outcome_) : std::nullopt;
    }

    void lights_off() override { end_pulse(); }

private:
    mutable std::uint64_t ticks_ = 0;
    wire::Outcome outcome_;
};

constinit Mps2 board;

}  // namespace

wire::Board& start() {
    end_pulse();
    at<Timer>(clock_timer).reload = UINT32_MAX;
    at<Timer>(clock_timer).value = UINT32_MAX;
    at<Timer>(clock_timer).control = 1;
    at<Register>(system_tick + 4) = 500 * ticks_per_us;
    at<Register>(system_tick) = 0b111;
    for (const std::uintptr_t address : {host_uart, probe_uart}) {
        at<Uart>(address).divider = ticks_per_us * 1'000'000 / 115'200;
        at<Uart>(address).control = address == host_uart ? 0b1011 : 0b0011;
    }
    at<Register>(enabled_interrupts) = 1 << 0 | 1 << 8;
    return board;
}

std::size_t receive(wire::Buffer room) {
    std::size_t count = 0;
    while (count < room.size() && received_begin != received_end) room[count++] = received[received_begin++];
    return count;
}

std::size_t send(wire::Bytes bytes) {
    if (!at<Uart>(host_uart).can_send()) return 0;
    at<Uart>(host_uart).data = bytes.front();
    return 1;
}

void idle() {
    board.now_us();
    // Waking takes a varying time, so the end of a pulse is awaited awake.
    const Timer& timer = at<Timer>(pulse_timer);
    if (!probe.serve() && (timer.control == 0 || timer.value > 5000 * ticks_per_us)) asm volatile("wfi");
}

}  // namespace albedo::port
