// Proves the conformance suite: for each of its checks there is a faulty driver that it catches.
#include <random>
#include <thread>

#include "core/statistics.hpp"
#include "drivers/conformance/probe.hpp"
#include "drivers/conformance/suite.hpp"
#include "support/support.hpp"

namespace albedo::test {
namespace {

using namespace drivers;
using namespace std::chrono_literals;

/// A head or a spectrometer that is right in every way but one, which is named for the check that should see
/// it.
class FaultyDriver final : public Device, Camera, Light, drivers::Spectrometer {
public:
    FaultyDriver(bool head, std::string fault) : head_(head), fault_(std::move(fault)) {}

    Description description() const override {
        return {.serial = breaks("has a serial number") ? "" : "F-1",
                .model = breaks("names its model") ? "\x01" : "Faulty",
                .settings = breaks("keeps its description") ? std::to_string(counter_) : ""};
    }

    double temperature_celsius(const Deadline& /*deadline*/) override {
        return breaks("gives a plausible temperature") ? 297 : 24;
    }
    Camera* camera() override { return head_ ? this : nullptr; }
    Light* light() override { return head_ ? this : nullptr; }
    drivers::Spectrometer* spectrometer() override { return head_ ? nullptr : this; }

private:
    bool breaks(std::string_view rule) const { return fault_ == rule; }

    static void refuse_if(bool condition) {
        if (condition) throw Error(ErrorCode::device, "refused");
    }

    void start(TriggerSource source, std::size_t count, const Deadline& /*deadline*/) override {
        refuse_if(count == 0 && !breaks("refuses a burst of nothing"));
        refuse_if(source == TriggerSource::line && !breaks("refuses a trigger line that it lacks"));
        refuse_if(++starts_ > 8 && breaks("works after ten starts and stops"));
        refuse_if(wedged_ || (started_ && breaks("can be started twice")));
        refuse_if((count == 1 && breaks("gives a burst of one")) ||
                  (count > 8 && breaks("gives a burst of sixteen")));
        count_ = count;
        started_ = true;
        if (breaks("gives nothing before a trigger")) due_ = count;
    }

    void trigger(const Deadline& /*deadline*/) override {
        refuse_if(!started_ && !breaks("ignores a trigger after a stop"));
        if (step_ < due_) return;
        due_ = count_ + (breaks("gives nothing after a burst") ? 1 : 0);
        step_ = strobes_ = 0;
        const auto before = std::exchange(triggered_at_, Deadline::Clock::now());
        if (breaks("loses nothing after a pause") && trigger_ > 0 && triggered_at_ - before > 1s) ++step_;
        if (breaks("gives a steady signal")) stray_ += 300;
        trigger_ += breaks("numbers its triggers") ? 0 : 1;
    }

    void stop(const Deadline& /*deadline*/) override {
        refuse_if(!started_ && breaks(starts_ == 0 ? "can be stopped while idle" : "can be stopped twice"));
        started_ = false;
        if (step_ < due_ && breaks("has its LEDs off after an abort")) stray_ = 1000;
        if (!breaks("forgets an aborted burst")) due_ = step_ = 0;
    }

    Tag next_tag(const Deadline& deadline) {
        if (!breaks("heeds a cancellation while data is due")) deadline.throw_if_cancelled();
        if (step_ >= due_ &&
            (breaks("ends a wait at its deadline") || breaks("ends a wait that is cancelled")))
            std::this_thread::sleep_for(1600ms);
        wedged_ = breaks("works after a timeout") && deadline.slice() < 10ms;
        if (step_ >= due_ || wedged_) throw Error(ErrorCode::timeout, "nothing came");
        counter_ += breaks("counts without a gap") ? 2 : 1;
        trigger_ += breaks("gives a burst one trigger number") ? 1 : 0;
        if (breaks("gives fresh data")) random_.seed(1);
        const std::uint32_t step = step_++;
        return {trigger_, breaks("numbers the steps in order") ? step ^ 1 : step, counter_};
    }

    Sensor sensor() const override {
        return {16, 16, 4095, 10us, breaks("declares a possible sensor") ? 1us : 1s};
    }

    std::vector<Led> leds() const override {
        return {{450, 10us, 2ms, 1ms},
                {660, 10us, 2ms, 1ms},
                {breaks("declares possible LEDs") ? 0.85 : 850, 10us, 2ms, 1ms}};
    }

    void load(std::span<Strobe> sequence, const Deadline& /*deadline*/) override {
        for (Strobe& strobe : sequence) {
            refuse_if(strobe.led > 2 && !breaks("refuses an LED that it lacks"));
            if (!breaks("limits a pulse that is too long"))
                strobe.pulse = std::min<Microseconds>(strobe.pulse, 2ms);
            if (!breaks("makes the exposure hold the pulse"))
                strobe.exposure = std::max(strobe.exposure, strobe.pulse);
            if (breaks("leaves an applied strobe as it is")) strobe.exposure += 1us;
        }
        sequence_.assign(sequence.begin(), sequence.end());
    }

    void off(const Deadline& /*deadline*/) override {}

    FrameTag next_frame(std::span<std::uint16_t> pixels, const Deadline& deadline) override {
        const Tag tag = next_tag(deadline);
        const std::size_t step = (step_ - 1) % sequence_.size();
        const Strobe strobe = sequence_[step];
        const Strobe previous = std::exchange(last_strobe_, strobe);
        double pulse = static_cast<double>(
            (breaks("uses a new strobe from the first frame on") ? previous : strobe).pulse.count());
        if (breaks("keeps each band in its place in any order"))
            pulse = static_cast<double>(sequence_[(step + 1) % sequence_.size()].pulse.count());
        if (breaks("is linear in the pulse")) pulse = std::sqrt(1000 * pulse);
        if ((breaks("lights every LED") && strobe.led == 1) ||
            (breaks("lights every frame at its fastest pace") && step == 5))
            pulse = 0;
        const double offset = breaks("has a low dark level that is not clipped") ? -100 : 60;
        for (std::uint16_t& pixel : pixels.first(breaks("fills the whole buffer") ? 200 : 256))
            pixel = static_cast<std::uint16_t>(
                std::clamp(offset + stray_ + 3 * pulse + static_cast<double>(random_() % 5), 0.0, 4095.0));
        strobes_ += strobe.led != no_led || breaks("counts its strobes") ? 1 : 0;
        return {tag, breaks("tags each frame with its strobe") ? sequence_.front() : strobe, strobes_};
    }

    Optics optics() const override {
        return {.points = 64,
                .directions = breaks("declares a possible spectrometer") ? 3 : 1,
                .lamp_switch = true,
                .output = Output::single_beam,
                .integration = integration_};
    }

    Axis axis() const override {
        Axis result{AxisUnit::nanometre};
        for (int i = 0; i < 64; ++i)
            result.values.push_back(1500 + (breaks("has a rising axis in a plausible range") ? -i : i) +
                                    (breaks("keeps its axis") ? counter_ : 0.0));
        return result;
    }

    void switch_lamp(bool on, const Deadline& /*deadline*/) override {
        lamp_on_ = on || breaks("goes dark with its lamp off");
    }
    Microseconds set_integration(Microseconds wanted, const Deadline& /*deadline*/) override {
        return integration_ = wanted;
    }

    ScanTag next_scan(std::span<double> values, const Deadline& deadline) override {
        const Tag tag = next_tag(deadline);
        const Microseconds previous = std::exchange(last_integration_, integration_);
        auto time = static_cast<double>(
            (breaks("uses a new integration time from the first scan on") ? previous : integration_) / 1ms);
        if (breaks("is linear in the integration time")) time = time * time / 20;
        for (int i = 0; double& value : values) {
            value = 500 + (lamp_on_ ? time * (1000 + 10 * i) : 0) + static_cast<double>(random_() % 5);
            if (i++ % 2 == 1 && breaks("has no comb of zeros")) value = 0;
        }
        if (breaks("gives finite values")) values[3] = not_a_number;
        return {tag, breaks("scans in the directions that it declares") ? 1 : 0};
    }

    bool head_;
    std::string fault_;
    std::minstd_rand random_;
    bool started_ = false;
    bool wedged_ = false;
    bool lamp_on_ = true;
    int starts_ = 0;
    std::size_t count_ = 0;
    std::size_t due_ = 0;
    std::uint32_t step_ = 0;
    std::uint32_t trigger_ = 0;
    std::uint32_t counter_ = 0;
    std::uint32_t strobes_ = 0;
    double stray_ = 0;
    Deadline::Clock::time_point triggered_at_;
    std::vector<Strobe> sequence_;
    Strobe last_strobe_;
    Microseconds integration_ = 20ms;
    Microseconds last_integration_ = 20ms;
};

void check_catches(const std::vector<conformance::Check>& checks, bool head) {
    for (const conformance::Check& check : checks) {
        INFO(check.name);
        FaultyDriver sound(head, "");
        CHECK_NOTHROW(check.run(conformance::Probe(sound)));
        FaultyDriver faulty(head, check.name);
        CHECK_THROWS_AS(check.run(conformance::Probe(faulty)), Error);
    }
}

}  // namespace

TEST_CASE("every conformance check passes a sound driver, and catches a faulty one") {
    check_catches(conformance::burst_checks(), true);
    check_catches(conformance::head_checks(), true);
    check_catches(conformance::spectrometer_checks(), false);
}

TEST_CASE("the conformance suite reports failures and skips") {
    const auto results =
        conformance::run_suite(std::make_unique<FaultyDriver>(false, "has no comb of zeros"));
    CHECK(std::ranges::count(results, CheckStatus::failed, &CheckResult::status) == 1);
    CHECK(std::ranges::count(results, "it is no head", &CheckResult::detail) ==
          std::ssize(conformance::head_checks()));
}

TEST_CASE("the open protocol's driver conforms on both virtual instruments") {
    for (const CheckResult& result :
         check_driver(GENERATE("virtual:head?size=128&bands=4", "virtual:ftnir"))) {
        INFO(result.name << ": " << result.detail);
        CHECK(result.status != CheckStatus::failed);
    }
}

}  // namespace albedo::test
