// What holds for a camera with LEDs that looks at a white plate.
#include <algorithm>
#include <cmath>
#include <set>

#include "drivers/conformance/probe.hpp"

namespace albedo::drivers::conformance {
namespace {

using namespace std::chrono_literals;

Strobe applied(const Probe& probe, Strobe strobe) {
    probe.light().load({&strobe, 1}, Probe::patient());
    return strobe;
}

Strobe unlit() {
    return {no_led, 0us, 1ms};
}

double dark_level(const Probe& probe) {
    return probe.frames({unlit()}).front().level();
}

/// Each LED at a share of its white pulse that no other has, so that no two look alike.
std::vector<Strobe> staircase(const Probe& probe) {
    std::vector<Strobe> sequence{probe.strobe(0, 0.9)};
    for (int led = 1, count = static_cast<int>(probe.light().leds().size()); led < count; ++led)
        sequence.push_back(probe.strobe(led, 0.9 - 0.6 * led / count));
    return sequence;
}

std::vector<Check> limit_checks() {
    return {
        {"declares a possible sensor",
         [](const Probe& p) {
             const Sensor sensor = p.camera().sensor();
             expect(sensor.saturation >= 200 && sensor.min_exposure > 0us &&
                        sensor.min_exposure <= sensor.max_exposure,
                    "its saturation or its exposures cannot be right");
         }},
        {"declares possible LEDs",
         [](const Probe& p) {
             p.strobe(0);
             std::set<double> wavelengths;
             for (const Led& led : p.light().leds())
                 expect(led.wavelength_nm >= 200 && led.wavelength_nm <= 3000 &&
                            wavelengths.insert(led.wavelength_nm).second &&
                            led.min_pulse <= led.white_pulse && led.white_pulse <= led.max_pulse &&
                            led.max_duty > 0 && led.max_duty <= 1,
                        "the one at {} nm cannot be right", led.wavelength_nm);
         }},
        {"limits a pulse that is too long",
         [](const Probe& p) {
             const Microseconds pulse = applied(p, {p.strobe(0).led, 1000s, 1000s}).pulse;
             expect(pulse <= p.light().leds().front().max_pulse, "it applied {} us", pulse.count());
         }},
        {"makes the exposure hold the pulse",
         [](const Probe& p) {
             const Strobe strobe = applied(p, {0, p.strobe(0).pulse, 1us});
             expect(strobe.exposure >= strobe.pulse, "a pulse of {} us has an exposure of {} us",
                    strobe.pulse.count(), strobe.exposure.count());
         }},
        {"leaves an applied strobe as it is",
         [](const Probe& p) {
             const Strobe once = applied(p, p.strobe(0, 0.77));
             expect(applied(p, once) == once, "loading it again changes it");
         }},
        {"refuses an LED that it lacks",
         [](const Probe& p) {
             const auto beyond = static_cast<int>(p.light().leds().size());
             expect(refused([&] { applied(p, {beyond, 100us, 100us}); }), "it took LED {}", beyond);
         }},
        {"tags each frame with its strobe",
         [](const Probe& p) {
             std::vector<Strobe> sequence = staircase(p);
             p.light().load(sequence, Probe::patient());
             expect(std::ranges::equal(p.frames(sequence), sequence, {},
                                       [](const Record& record) { return record.tag.strobe; }),
                    "a tag differs from what was applied");
         }},
        {"counts its strobes",
         [](const Probe& p) {
             const std::vector<Record> records = p.frames({p.strobe(0), unlit(), p.strobe(0)});
             expect(records[1].tag.strobes == 1 && records[2].tag.strobes == 2,
                    "two pulses in three frames count as {}", records[2].tag.strobes);
         }},
    };
}

std::vector<Check> signal_checks() {
    return {
        {"has a low dark level that is not clipped",
         [](const Probe& p) {
             const Record dark = p.frames({unlit()}).front();
             expect(dark.level() < 0.2 * p.camera().sensor().saturation,
                    "it is {:.0f} counts; keep room light out", dark.level());
             expect(std::ranges::count(dark.values, 0) * 10 < std::ssize(dark.values),
                    "it is clipped at 0; raise the black level");
         }},
        {"lights every LED",
         [](const Probe& p) {
             const double least = dark_level(p) + 0.01 * p.camera().sensor().saturation;
             for (const Record& record : p.frames(staircase(p)))
                 expect(record.level() > least, "LED {} gives no light", record.tag.strobe.led);
         }},
        {"keeps each band in its place in any order",
         [](const Probe& p) {
             std::vector<Strobe> sequence = staircase(p);
             skip_unless(sequence.size() > 1, "it has one LED");
             const std::vector<Record> forward = p.frames(sequence);
             std::ranges::reverse(sequence);
             for (std::size_t step = sequence.size(); const Record& record : p.frames(sequence)) {
                 const double before = forward[--step].level();
                 expect(std::abs(record.level() - before) < 0.02 * before,
                        "LED {} gives {:.0f} counts, and {:.0f} in the other order", step, record.level(),
                        before);
             }
         }},
        {"is linear in the pulse",
         [](const Probe& p) {
             const double dark = dark_level(p);
             const auto rate = [&](double share) {
                 const Record record = p.frames({p.strobe(0, share), p.strobe(0, share)}).back();
                 return (record.level() - dark) / static_cast<double>(record.tag.strobe.pulse.count());
             };
             const double ratio = rate(0.4) / rate(0.8);
             expect(std::abs(ratio - 1) < 0.05, "half the pulse gives {:.0f}% of the signal", 50 * ratio);
         }},
        {"uses a new strobe from the first frame on",
         [](const Probe& p) {
             p.frames({p.strobe(0, 0.8)});
             const std::vector<Record> records = p.frames({p.strobe(0, 0.4), p.strobe(0, 0.4)});
             expect(records[0].level() < 1.05 * records[1].level(), "the first frame still has the old one");
         }},
        {"lights every frame at its fastest pace",
         [](const Probe& p) {
             const std::vector<Record> records = p.frames(std::vector(8, p.strobe(0)));
             const auto [dimmest, brightest] = std::ranges::minmax(records, {}, &Record::level);
             expect(dimmest.level() > 0.95 * brightest.level(),
                    "step {} is darker; the duty limit may have dropped its pulse", dimmest.tag.step);
         }},
        {"has its LEDs off after an abort",
         [](const Probe& p) {
             p.strobe(0);
             const double before = dark_level(p);
             p.start();
             p.finish(1);
             p.light().off(Probe::patient());
             p.camera().stop(Probe::patient());
             const double after = dark_level(p);
             expect(after < before + 0.005 * p.camera().sensor().saturation,
                    "a dark frame has {:.0f} counts, and had {:.0f}", after, before);
         }},
    };
}

}  // namespace

std::vector<Check> head_checks() {
    std::vector<Check> checks = limit_checks();
    std::ranges::move(signal_checks(), std::back_inserter(checks));
    return checks;
}

}  // namespace albedo::drivers::conformance
