#include "drivers/open/open_lamp.hpp"

#include <cmath>
#include <future>

#include "core/fail.hpp"

namespace albedo::drivers {
namespace {

using namespace std::chrono_literals;
using wire::Type;

/// Half of the time in which the protocol has a controller answer an edge.
constexpr auto strobe_delay = 500us;

class OpenLamp final : public Lamp {
public:
    OpenLamp(Link& link, std::vector<Led> leds) : link_(link), leds_(std::move(leds)) {}
    OpenLamp(const OpenLamp&) = delete;
    OpenLamp& operator=(const OpenLamp&) = delete;
    ~OpenLamp() override { listening_.request_stop(); }

    PulseLimits limits(const Channel& channel) const override {
        if (channel.number < 0 || channel.number >= std::ssize(leds_))
            fail(ErrorCode::usage, "the controller has channels 0 to {}, not {}", leds_.size() - 1,
                 channel.number);
        const Led& led = leds_[channel.number];
        if (std::abs(led.wavelength_nm - channel.wavelength_nm) > 0.5)
            fail(ErrorCode::usage, "channel {} has an LED of {:g} nm, not {:g}", channel.number,
                 led.wavelength_nm, channel.wavelength_nm);
        if (channel.level_percent != 100)
            fail(ErrorCode::usage, "channel {} has one level only; change its pulse", channel.number);
        return {led.min_pulse, led.max_pulse, strobe_delay, led.max_duty};
    }

    Microseconds select(const Channel& channel, Microseconds pulse, const Deadline& deadline) override {
        off(deadline);
        step_ = link_.ask<wire::Step>(Type::load_step, deadline,
                                      wire::Step{0, static_cast<std::uint8_t>(channel.number),
                                                 static_cast<std::uint32_t>(pulse.count())});
        link_.arm({wire::TriggerSource::line, 1}, deadline);
        // An edge that came before the credit would fire late.
        link_.ask(Type::credit, deadline, std::uint32_t{1});
        // The rig may wait long for its camera, and the watchdog must be fed meanwhile.
        listening_ = {};
        record_ = std::async(std::launch::async, [this, cancel = listening_.get_token()] {
            return link_.next_record({}, Deadline(std::chrono::years(10), cancel));
        });
        return Microseconds(step_.pulse_us);
    }

    void confirm(const Deadline& deadline) override {
        const Deadline patience = deadline.within(1s);
        while (record_.wait_for(patience.slice()) != std::future_status::ready) {
            patience.throw_if_cancelled();
            if (patience.passed())
                fail(ErrorCode::capture,
                     "the LED controller reports no pulse; check its wire from the camera's exposure signal");
        }
        const wire::Record record = record_.get();
        if (record.led != step_.led || record.pulse_us != step_.pulse_us)
            fail(ErrorCode::capture, "the controller fired channel {} for {} us, not channel {} for {} us",
                 record.led, record.pulse_us, step_.led, step_.pulse_us);
    }

    void off(const Deadline& deadline) override {
        listening_.request_stop();
        record_ = {};
        link_.ask(Type::stop, deadline);
    }

private:
    Link& link_;
    std::vector<Led> leds_;
    wire::Step step_;
    std::stop_source listening_;
    std::future<wire::Record> record_;  // Its end waits for its thread, which has the link until then.
};

}  // namespace

std::unique_ptr<Lamp> make_open_lamp(Link& link, std::vector<Led> leds) {
    return std::make_unique<OpenLamp>(link, std::move(leds));
}

}  // namespace albedo::drivers
