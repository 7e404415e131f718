// What holds for a spectrometer that looks at its white reference.
#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"
#include "drivers/conformance/probe.hpp"

namespace albedo::drivers::conformance {
namespace {

Spectrometer& with_spectra(const Probe& probe) {
    skip_unless(probe.spectrometer().optics().output != Output::interferogram, "it gives interferograms");
    return probe.spectrometer();
}

double swing(const Record& record) {
    const auto [lowest, highest] = std::ranges::minmax(record.values);
    return highest - lowest;
}

/// A burst for each share of the present integration time, which is then put back.
std::vector<std::vector<Record>> bursts_at(const Probe& probe, const std::vector<double>& shares) {
    const Microseconds present = probe.spectrometer().optics().integration;
    skip_unless(present >= std::chrono::milliseconds(4),
                "its integration time is fixed, or too short to divide");
    std::vector<std::vector<Record>> bursts;
    for (const double share : shares) {
        // Whole milliseconds, which every device can apply.
        probe.spectrometer().set_integration(
            std::chrono::floor<std::chrono::milliseconds>(present / 4) * std::lround(4 * share),
            Probe::patient());
        bursts.push_back(probe.burst());
    }
    probe.spectrometer().set_integration(present, Probe::patient());
    return bursts;
}

}  // namespace

std::vector<Check> spectrometer_checks() {
    return {
        {"declares a possible spectrometer", [](const Probe& p) { p.spectrometer().optics().check(); }},
        {"has a rising axis in a plausible range",
         [](const Probe& p) {
             const Spectrometer& spectrometer = with_spectra(p);
             p.burst();
             const std::vector<double> positions = spectrometer.axis().values;
             expect(positions.size() > 1 &&
                        std::ranges::adjacent_find(positions, std::greater_equal()) == positions.end(),
                    "it does not rise");
             const auto [shortest, longest] =
                 std::ranges::minmax(spectrometer.axis().in(AxisUnit::nanometre).values);
             expect(shortest >= 150 && longest <= 30'000, "it runs from {:g} to {:g} nm", shortest, longest);
         }},
        {"keeps its axis",
         [](const Probe& p) {
             const Spectrometer& spectrometer = with_spectra(p);
             p.burst();
             const Axis first = spectrometer.axis();
             p.burst();
             expect(spectrometer.axis() == first, "it moves between bursts");
         }},
        {"gives finite values",
         [](const Probe& p) {
             p.spectrometer();
             expect(std::isfinite(p.burst().front().level()), "one is NaN or infinite");
         }},
        {"has no comb of zeros",
         [](const Probe& p) {
             skip_unless(with_spectra(p).optics().output == Output::single_beam, "it gives absorbance");
             const std::vector<double> values = p.burst().front().values;
             expect(std::ranges::count(values, 0) * 4 < std::ssize(values),
                    "many points are 0, as when pixels are decoded at the wrong width");
         }},
        {"scans in the directions that it declares",
         [](const Probe& p) {
             const int directions = p.spectrometer().optics().directions;
             for (const Record& record : p.burst())
                 expect(record.direction >= 0 && record.direction < directions, "one has direction {}",
                        record.direction);
         }},
        {"is linear in the integration time",
         [](const Probe& p) {
             const auto bursts = bursts_at(p, {0.25, 0.5, 0.75});
             const double ratio = (bursts[2].back().level() - bursts[1].back().level()) /
                                  (bursts[1].back().level() - bursts[0].back().level());
             expect(bursts[2].back().level() > 1.05 * bursts[0].back().level() && std::abs(ratio - 1) < 0.1,
                    "equal steps in time give unequal steps in signal");
         }},
        {"uses a new integration time from the first scan on",
         [](const Probe& p) {
             const std::vector<Record> records = bursts_at(p, {1, 0.25}).back();
             expect(records.front().level() < 1.05 * records.back().level(),
                    "the first scan still has the old one");
         }},
        {"goes dark with its lamp off",
         [](const Probe& p) {
             skip_unless(p.spectrometer().optics().lamp_switch, "it has no lamp switch");
             const double lit = swing(p.burst().back());
             p.spectrometer().switch_lamp(false, Probe::patient());
             double dark = not_a_number;
             refused([&] { dark = swing(p.burst().back()); });
             p.rest();
             p.spectrometer().switch_lamp(true, Probe::patient());
             expect(dark < lit / 4, "the signal stays");
         }},
    };
}

}  // namespace albedo::drivers::conformance
