// What holds for every device: its description, its states, its waits and its tags.
#include <algorithm>
#include <cmath>
#include <thread>

#include "drivers/conformance/probe.hpp"

namespace albedo::drivers::conformance {
namespace {

using namespace std::chrono_literals;
using Clock = Deadline::Clock;

bool is_plain(const std::string& text) {
    return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

std::vector<Check> description_checks() {
    return {
        {"has a serial number",
         [](const Probe& p) {
             expect(is_plain(p.device.description().serial), "it is empty, or not plain text");
         }},
        {"names its model",
         [](const Probe& p) {
             expect(is_plain(p.device.description().model), "it is empty, or not plain text");
         }},
        {"keeps its description",
         [](const Probe& p) {
             const Description before = p.device.description();
             p.burst();
             const Description after = p.device.description();
             expect(after.serial == before.serial && after.settings == before.settings,
                    "it changed during a burst");
         }},
        {"gives a plausible temperature",
         [](const Probe& p) {
             const double celsius = p.device.temperature_celsius(Probe::patient());
             skip_unless(!std::isnan(celsius), "it has no thermometer");
             expect(celsius > -100 && celsius < 150, "it gives {} C", celsius);
         }},
    };
}

std::vector<Check> state_checks() {
    return {
        {"can be stopped while idle", [](const Probe& p) { p.source().stop(Probe::patient()); }},
        {"can be stopped twice",
         [](const Probe& p) {
             p.burst();
             p.source().stop(Probe::patient());
         }},
        {"refuses a burst of nothing",
         [](const Probe& p) {
             expect(refused([&] { p.source().start(TriggerSource::software, 0, Probe::patient()); }),
                    "it started");
         }},
        {"refuses a trigger line that it lacks",
         [](const Probe& p) {
             skip_unless(!p.device.description().trigger_line, "it has one");
             expect(refused([&] { p.start(TriggerSource::line); }), "it started");
         }},
        {"gives nothing before a trigger",
         [](const Probe& p) {
             p.start();
             expect(p.gives_nothing(), "data came");
         }},
        {"ignores a trigger after a stop",
         [](const Probe& p) {
             p.start();
             p.source().stop(Probe::patient());
             expect(refused([&] { p.source().trigger(Probe::patient()); }) || p.gives_nothing(), "data came");
         }},
        {"gives nothing after a burst",
         [](const Probe& p) {
             p.finish(p.start());
             expect(p.gives_nothing(), "more data came");
         }},
        {"works after ten starts and stops",
         [](const Probe& p) {
             for (int round = 0; round < 10; ++round) {
                 p.start();
                 p.source().stop(Probe::patient());
             }
             p.burst();
         }},
        {"can be started twice",
         [](const Probe& p) {
             const std::size_t count = p.start();
             p.source().start(TriggerSource::software, count, Probe::patient());
             p.finish(count);
         }},
        {"gives a burst of one", [](const Probe& p) { p.finish(p.start(TriggerSource::software, 1)); }},
        {"gives a burst of sixteen", [](const Probe& p) { p.finish(p.start(TriggerSource::software, 16)); }},
        {"loses nothing after a pause",
         [](const Probe& p) {
             p.burst();
             std::this_thread::sleep_for(1200ms);
             expect(p.burst().front().tag.step == 0, "the first step is missing");
         }},
        {"forgets an aborted burst",
         [](const Probe& p) {
             p.start();
             const Record aborted = p.finish(1).front();
             p.source().stop(Probe::patient());
             const Tag next = p.burst().front().tag;
             expect(next.step == 0 && next.trigger != aborted.tag.trigger, "step {} of the old burst came",
                    next.step);
         }},
    };
}

std::vector<Check> wait_checks() {
    return {
        {"ends a wait at its deadline",
         [](const Probe& p) {
             p.start();
             const auto begun = Clock::now();
             p.gives_nothing();
             expect(Clock::now() - begun < 1500ms, "a wait of 300 ms took {} ms",
                    (Clock::now() - begun) / 1ms);
         }},
        {"ends a wait that is cancelled",
         [](const Probe& p) {
             p.start();
             std::stop_source cancel;
             const std::jthread canceller([&] {
                 std::this_thread::sleep_for(50ms);
                 cancel.request_stop();
             });
             const auto begun = Clock::now();
             refused([&] { p.take(Deadline(2s, cancel.get_token())); });
             expect(Clock::now() - begun < 1500ms, "it went on to its deadline");
         }},
        {"heeds a cancellation while data is due",
         [](const Probe& p) {
             p.start();
             p.source().trigger(Probe::patient());
             std::stop_source cancel;
             cancel.request_stop();
             expect(refused([&] { p.take(Deadline(20s, cancel.get_token())); }), "it went on");
         }},
        {"works after a timeout",
         [](const Probe& p) {
             p.start();
             p.source().trigger(Probe::patient());
             refused([&] { p.take(Deadline(2ms)); });
             p.source().stop(Probe::patient());
             p.burst();
         }},
    };
}

std::vector<Check> record_checks() {
    return {
        {"numbers the steps in order",
         [](const Probe& p) {
             for (std::uint32_t step = 0; const Record& record : p.burst())
                 expect(record.tag.step == step++, "step {} is out of place", record.tag.step);
         }},
        {"counts without a gap",
         [](const Probe& p) {
             const std::vector<Record> records = p.burst();
             for (std::uint32_t next = records.front().tag.counter; const Record& record : records)
                 expect(record.tag.counter == next++, "the counter jumps to {}", record.tag.counter);
         }},
        {"gives a burst one trigger number",
         [](const Probe& p) {
             const std::vector<Record> records = p.burst();
             expect(records.front().tag.trigger == records.back().tag.trigger, "it changes within the burst");
         }},
        {"numbers its triggers",
         [](const Probe& p) {
             const std::uint32_t first = p.burst().front().tag.trigger;
             expect(p.burst().front().tag.trigger > first, "the number does not rise");
         }},
        {"fills the whole buffer",
         [](const Probe& p) {
             expect(std::ranges::all_of(p.burst(), &Record::whole), "part of it was not written");
         }},
        {"gives a steady signal",
         [](const Probe& p) {
             const double first = p.burst().back().level();
             const double second = p.burst().back().level();
             // An absorbance, or an interferogram's mean, may be near 0.
             const bool absolute =
                 p.device.spectrometer() && p.spectrometer().optics().output != Output::single_beam;
             const double scale =
                 absolute ? std::max(p.spectrometer().optics().full_scale / 100, 0.2) : first;
             expect(std::abs(second - first) <= 0.05 * scale, "its level goes from {:g} to {:g}", first,
                    second);
         }},
        {"gives fresh data",
         [](const Probe& p) {
             const Record first = p.burst().back();
             expect(p.burst().front().values != first.values,
                    "two bursts have the very same values, noise and all");
         }},
    };
}

}  // namespace

std::vector<Check> burst_checks() {
    std::vector<Check> checks;
    for (const auto group : {description_checks, state_checks, wait_checks, record_checks})
        std::ranges::move(group(), std::back_inserter(checks));
    return checks;
}

}  // namespace albedo::drivers::conformance
