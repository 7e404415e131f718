// The CoolLED pE-4000. The camera's exposure signal goes to its TTL input, so a pulse lasts as long as the
// exposure.
#include <algorithm>
#include <cmath>
#include <map>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "drivers/parts.hpp"
#include "drivers/registry.hpp"
#include "drivers/transports/dialogue.hpp"
#include "drivers/transports/serial.hpp"

namespace albedo::drivers {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view channel_letters = "ABCD";

class CoolLed final : public Device, Lamp {
public:
    CoolLed(const std::string& port, std::chrono::milliseconds settling, Tap& tap, const Deadline& deadline)
        : port_(port), link_(tap.connect([&] { return open_serial(port, 57'600); })), settling_(settling) {
        link_.drain(100ms, deadline);
        link_.send("XMODEL\r", deadline);
        if (!line_with("XMODEL", deadline).contains("pE-4000"))
            fail(ErrorCode::device, "the light is not a pE-4000");
        off(deadline);
    }

    Description description() const override { return {.serial = port_, .model = "CoolLED pE-4000"}; }
    Lamp* lamp() override { return this; }

private:
    PulseLimits limits(const Channel& channel) const override {
        if (channel.number < 1 || channel.number > std::ssize(channel_letters))
            fail(ErrorCode::usage, "the pE-4000 has channels 1 to 4 for A to D, not {}", channel.number);
        if (channel.level_percent > 100 || channel.level_percent != std::floor(channel.level_percent))
            fail(ErrorCode::usage, "the pE-4000 takes a level in whole percent, up to 100");
        return {.shortest = 100us, .longest = 10s, .gated = true};
    }

    Microseconds select(const Channel& channel, Microseconds pulse, const Deadline& deadline) override {
        // The hand control could change the light in the middle of a capture.
        if (!std::exchange(locked_, true)) link_.send("PORT:P=OFF\r", deadline);
        const char letter = channel_letters.at(channel.number - 1);
        if (loaded(deadline)[letter] != channel.wavelength_nm) load(letter, channel.wavelength_nm, deadline);
        set_state(letter, static_cast<int>(channel.level_percent), deadline);
        return pulse;
    }

    /// Only a channel that is deselected ignores the TTL input.
    void off(const Deadline& deadline) override {
        set_state(0, 0, deadline);
        if (std::exchange(locked_, false)) link_.send("PORT:P=ON\r", deadline);
    }

    void load(char letter, double wavelength_nm, const Deadline& deadline) {
        link_.send(fmt::format("LOAD:{:g}\r", wavelength_nm), deadline);
        for (int attempt = 0; loaded(deadline)[letter] != wavelength_nm; ++attempt) {
            if (attempt == 30)
                fail(ErrorCode::device,
                     "channel {} does not load {:g} nm; check the rig file against the unit", letter,
                     wavelength_nm);
            link_.drain(100ms, deadline);
        }
        pause_until(Deadline::Clock::now() + settling_, deadline);
    }

    std::map<char, double> loaded(const Deadline& deadline) {
        link_.send("LAMS\r", deadline);
        std::map<char, double> wavelengths;
        for (const char letter : channel_letters)
            wavelengths[letter] =
                parse_number(line_with(fmt::format("LAM:{}:", letter), deadline).substr(6)).value_or(0);
        return wavelengths;
    }

    /// The answer to a setting may list only some channels, or be an unprompted report, so the state is asked
    /// for after an answer of another kind has cleared the line.
    void set_state(char lit, int percent, const Deadline& deadline) {
        std::vector<std::string> groups;
        for (const char letter : channel_letters)
            groups.push_back(
                fmt::format("{}{}F{:03}", letter, letter == lit ? 'S' : 'X', letter == lit ? percent : 0));
        link_.drain(0ms, deadline);
        link_.send("CSS" + join(groups, "") + '\r', deadline);
        loaded(deadline);
        link_.send("CSS?\r", deadline);
        const std::string state = line_with("CSS", deadline);
        if (!std::ranges::all_of(groups, [&](const std::string& group) { return state.contains(group); }))
            fail(ErrorCode::device, "the light reports {} after being set to {}", state, join(groups, ""));
    }

    /// There is no prompt, and other lines may come at any time.
    std::string line_with(const std::string& start, const Deadline& deadline) {
        while (true)
            if (std::string line(trim(link_.read_until('\n', deadline))); line.starts_with(start))
                return line;
    }

    std::string port_;
    Dialogue link_;
    std::chrono::milliseconds settling_;
    bool locked_ = false;
};

}  // namespace

std::unique_ptr<Device> open_coolled(Address& address, Tap& tap, const Deadline& deadline) {
    const std::chrono::milliseconds settling(address.take_integer("settle_ms", 500, 0, 4000));
    address.check_all_taken();
    return std::make_unique<CoolLed>(address.target(), settling, tap, deadline);
}

}  // namespace albedo::drivers
