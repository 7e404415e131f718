#include "sdk/acquisition/referencing.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "drivers/transports/dialogue.hpp"
#include "sdk/acquisition/connection.hpp"

namespace albedo::acquisition {
namespace {

constexpr double most_drift = 0.002;
constexpr double most_warming_kelvin = 0.5;

drivers::Target target_of(Reference reference) {
    return std::array{drivers::Target::white, drivers::Target::dark, drivers::Target::dots}.at(
        static_cast<std::size_t>(reference));
}

}  // namespace

Prompt prompt_for(Reference reference, bool automatic, const std::string& instruction) {
    const char* name = std::array{"white", "dark", "dotted"}.at(static_cast<std::size_t>(reference));
    return {reference,
            automatic ? fmt::format("The instrument takes its own {} reference.", name) : instruction,
            !automatic};
}

bool has_own(const drivers::Description& description, Reference reference) {
    return reference <= Reference::dots &&
           std::ranges::contains(description.own_targets, target_of(reference));
}

void present(Rig& rig, Reference reference, const std::stop_token& cancel) {
    const bool own = has_own(rig.device().description(), reference);
    rig.device().present(own ? target_of(reference) : drivers::Target::sample, 0,
                         Rig::reply_deadline(cancel));
}

void check_like_last(double ratio) {
    if (!(ratio > 0.8 && ratio < 1.25))
        fail(ErrorCode::calibration,
             "the white reads {:.0f}% of the last calibration's, so it is another plate or the light {}; put "
             "the white "
             "in place, or accept the change with --fresh",
             100 * ratio, ratio < 1 ? "is weak" : "has changed");
}

WarmUpWatch::WarmUpWatch(Rig& rig, const CalibrationOptions& options, std::vector<double> before,
                         const std::stop_token& cancel)
    : rig_(rig), cancel_(cancel), before_(std::move(before)), celsius_before_(temperature_celsius()) {
    if (rig.device().description().simulated) return;
    const auto start = Deadline::Clock::now();
    const auto wait = duration_of(options.settle_s);
    for (int tenth = 1; tenth <= 10 * options.settle_s; ++tenth) {
        drivers::pause_until(start + std::chrono::milliseconds(100) * tenth,
                             Deadline(wait + std::chrono::seconds(1), cancel));
        if (options.progress) options.progress(0);
    }
}

double WarmUpWatch::temperature_celsius() const {
    return rig_.device().temperature_celsius(Rig::reply_deadline(cancel_));
}

void WarmUpWatch::check(const std::vector<double>& after) const {
    const double level = median(before_);
    const double change = median(after) / level - 1;
    const double chance = 5 * std::hypot(robust_deviation(before_), robust_deviation(after)) / level /
                          std::sqrt(static_cast<double>(after.size()));
    const double warming = temperature_celsius() - celsius_before_;
    const bool drifts = std::abs(change) > std::max(most_drift, chance);
    if (drifts || std::abs(warming) > most_warming_kelvin)
        fail(ErrorCode::calibration,
             "the instrument is still warming up: its {} during this step; wait a few minutes",
             drifts ? fmt::format("light changed by {:+.2f}%", 100 * change)
                    : fmt::format("temperature moved by {:+.1f} K", warming));
}

}  // namespace albedo::acquisition
