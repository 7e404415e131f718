// Gardasoft RT and PP8xx strobe controllers. The camera's exposure signal goes to their first input.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <set>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "drivers/parts.hpp"
#include "drivers/registry.hpp"
#include "drivers/transports/dialogue.hpp"
#include "drivers/transports/serial.hpp"

namespace albedo::drivers {
namespace {

using namespace std::chrono_literals;

/// A unit hangs up after 10 s without a command.
constexpr auto longest_idle = 5s;
constexpr auto pulse_delay = 20us;
constexpr int value_adjusted = 5;

struct Overdrive {
    double percent;
    Microseconds longest;
    double duty;
};

/// The RT's own limits. A PP8xx does not know its LED's rating, so the same protect that.
constexpr std::array overdrives{Overdrive{100, 999ms, 1}, Overdrive{200, 30ms, 0.3},
                                Overdrive{300, 10ms, 0.2}, Overdrive{500, 2ms, 0.1},
                                Overdrive{1000, 1ms, 0.05}};

struct Field {
    double value = 0;
    std::string unit;
};

/// The number after a label, which must not be the end of a longer one. Spacing varies with the model.
std::optional<Field> field(const std::string& text, const std::string& label) {
    for (std::size_t at = text.find(label); at != std::string::npos; at = text.find(label, at + 1)) {
        const std::string_view rest = trim(std::string_view(text).substr(at + label.size()));
        Field found;
        const auto [end, error] =
            std::from_chars(rest.data(), rest.data() + rest.size(), found.value, std::chars_format::fixed);
        if (error != std::errc() || (at > 0 && text[at - 1] >= 'A' && text[at - 1] <= 'Z')) continue;
        const std::string_view after = trim(rest.substr(end - rest.data()));
        found.unit = after.substr(0, after.find_first_not_of("mus"));
        return found;
    }
    return std::nullopt;
}

class Gardasoft final : public Device, Lamp {
public:
    Gardasoft(std::string target, Tap& tap, const Deadline& deadline)
        : target_(std::move(target)), tap_(tap) {
        const std::string version = model_ = command("VR", deadline);
        // The same number is percent to an RT and amps to a PP8xx, so no other model gets any.
        const auto rt = field(version, "RT");
        const auto pp = field(version, "PP");
        const double series = std::floor((version.starts_with("RT") && rt   ? rt->value
                                          : version.starts_with("PP") && pp ? pp->value
                                                                            : 0) /
                                         100);
        in_amps_ = version.starts_with("PP");
        if (series != 8 && (in_amps_ || (series != 2 && series != 4)))
            fail(ErrorCode::device,
                 "the controller calls itself '{}', and only the RT and PP8xx series are known", version);
        first_ = in_amps_ ? 0 : 1;
        count_ = static_cast<int>(series);
        command("TT0", deadline);
        command(in_amps_ ? "FP1" : "GT0", deadline);
        off(deadline);
        if (!in_amps_) command("GR", deadline);  // Forgets an event from before.
    }

    Description description() const override { return {.serial = target_, .model = "Gardasoft " + model_}; }
    Lamp* lamp() override { return this; }

private:
    PulseLimits limits(const Channel& channel) const override {
        if (channel.number < first_ || channel.number >= first_ + count_)
            fail(ErrorCode::usage, "the {} has channels {} to {}, not {}", model_, first_,
                 first_ + count_ - 1, channel.number);
        if (channel.rating_amps < 0.01 || channel.rating_amps > 3)
            fail(ErrorCode::usage,
                 "channel {} needs rating_amps, the LED's continuous current, from 0.01 to 3",
                 channel.number);
        const auto* limit = std::ranges::find_if(
            overdrives, [&](const Overdrive& each) { return channel.level_percent <= each.percent; });
        if (limit == overdrives.end() || amps(channel) > 20)
            fail(ErrorCode::usage, "channel {} may have 1000% and 20 A at most", channel.number);
        return {20us, limit->longest, pulse_delay, limit->duty};
    }

    static double amps(const Channel& channel) { return channel.rating_amps * channel.level_percent / 100; }

    Microseconds select(const Channel& channel, Microseconds pulse, const Deadline& deadline) override {
        const int number = channel.number;
        if (selected_ && selected_ != number) command(fmt::format("RS{},0", *selected_), deadline);
        if (!in_amps_ && !prepared_.contains(number)) {
            command(fmt::format("VL{},0,{:.3f}", number, channel.rating_amps), deadline);
            command(fmt::format("RP{},1", number), deadline);
            prepared_.insert(number);
        }
        selected_ = number;
        const double level = in_amps_ ? amps(channel) : channel.level_percent;
        command(fmt::format("RT{},{}us,{}us,{:.3f}", number, pulse.count(), pulse_delay.count(), level),
                deadline);

        const std::string status = command(fmt::format("ST{}", number), deadline);
        const auto mode = field(status, in_amps_ ? "M" : "MD");
        const auto applied = field(status, in_amps_ ? "V" : "S");
        const auto width = field(status, in_amps_ ? "P" : "PU");
        const double width_us = !width ? 0
                                       : width->value * (width->unit == "us"  ? 1
                                                         : width->unit == "s" ? 1e6
                                                                              : 1e3);
        const auto asked_us = static_cast<double>(pulse.count());
        if (!mode || !applied || mode->value != 1 || !(std::abs(applied->value - level) <= 0.02 * level) ||
            !(std::abs(width_us - asked_us) <= 0.1 * asked_us + 20))
            fail(ErrorCode::device, "channel {} was set to {} for {} us, and reports '{}'", number, level,
                 pulse.count(), status);
        check_events(deadline);
        return Microseconds(std::lround(width_us));
    }

    /// A channel that fails does not keep the others on.
    void off(const Deadline& deadline) override {
        std::optional<Error> refusal;
        for (int number = first_; number < first_ + count_; ++number) {
            try {
                command(fmt::format("RS{},0", number), deadline);
            } catch (const Error& error) {
                if (error.code() != ErrorCode::device) throw;
                refusal = error;
            }
        }
        if (refusal) throw Error(*refusal);
        selected_.reset();
    }

    void check_events(const Deadline& deadline) {
        if (in_amps_) return;
        const std::string event = command("GR", deadline);
        const double code = field(event, ",").value_or(Field()).value;
        if (code != 0 && code != 128 && code != 129 && code != 138)
            fail(ErrorCode::device,
                 "the controller reports '{}'; let it cool, and check its lights and their ratings", event);
    }

    /// Returns the answer without its echo. After an answer that was not read to its end, the link is made
    /// anew.
    std::string command(const std::string& text, const Deadline& deadline) {
        const bool idle = !target_.starts_with('/') && tap_.learn([&] {
            return Deadline::Clock::now() - answered_at_ > longest_idle;
        }) != 0;
        if (std::exchange(interrupted_, true) || idle) {
            link_.reset();
            link_.emplace(tap_.connect([&] { return open_stream(target_, 30313, 115'200, deadline); }));
            prepared_.clear();
            if (!model_.empty() && exchange("VR", deadline) != model_)
                fail(ErrorCode::disconnected, "another controller has taken the address; open the rig again");
        }
        std::string answer = exchange(text, deadline);
        interrupted_ = false;
        answered_at_ = Deadline::Clock::now();

        const std::size_t error = answer.find("Err");
        if (const auto code = error == std::string::npos ? std::nullopt : field(answer.substr(error), "Err");
            code && code->value != value_adjusted)
            fail(ErrorCode::device, "the controller answered {} with error {}; see its manual", text,
                 code->value);
        return answer;
    }

    std::string exchange(const std::string& text, const Deadline& deadline) {
        link_->send(text + '\r', deadline);
        while (true) {
            const std::string answer = link_->read_until('>', deadline);
            if (const std::size_t echo = lower(answer).find(lower(text)); echo != std::string::npos)
                return std::string(trim(answer.substr(echo + text.size())));
        }
    }

    std::string target_;
    Tap& tap_;
    std::optional<Dialogue> link_;
    bool interrupted_ = true;
    Deadline::Clock::time_point answered_at_;
    std::string model_;
    bool in_amps_ = false;
    int first_ = 0;
    int count_ = 0;
    std::set<int> prepared_;
    std::optional<int> selected_;
};

}  // namespace

std::unique_ptr<Device> open_gardasoft(Address& address, Tap& tap, const Deadline& deadline) {
    address.check_all_taken();
    return std::make_unique<Gardasoft>(address.target(), tap, deadline);
}

}  // namespace albedo::drivers
