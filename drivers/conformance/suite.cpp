#include "drivers/conformance/suite.hpp"

#include <algorithm>

#include "drivers/conformance/probe.hpp"
#include "drivers/rig/stepped_head.hpp"

namespace albedo::drivers::conformance {
namespace {

CheckResult run_check(const Check& check, const Probe& probe) {
    CheckResult result{check.name};
    try {
        check.run(probe);
    } catch (const Skipped& skipped) {
        result = {check.name, CheckStatus::skipped, skipped.reason};
    } catch (const Error& error) {
        result = {check.name, CheckStatus::failed, error.what()};
    }
    probe.rest();
    return result;
}

}  // namespace

std::vector<CheckResult> run_suite(std::unique_ptr<Device> device, const Progress& progress) {
    if (device->imager()) device = make_stepped_head(std::move(device), {}, {});
    if (std::ranges::contains(device->description().own_targets, Target::white))
        device->present(Target::white, 0, Probe::patient());
    if (Spectrometer* spectrometer = device->spectrometer();
        spectrometer && spectrometer->optics().output == Output::absorbance)
        spectrometer->take_background(
            32, Deadline(32 * spectrometer->optics().scan_time + std::chrono::seconds(20)));

    std::vector<Check> checks;
    for (const auto group : {burst_checks, head_checks, spectrometer_checks})
        std::ranges::move(group(), std::back_inserter(checks));
    std::vector<CheckResult> results;
    for (const Check& check : checks) {
        results.push_back(run_check(check, Probe(*device)));
        if (progress) progress(static_cast<double>(results.size()) / static_cast<double>(checks.size()));
    }
    return results;
}

}  // namespace albedo::drivers::conformance
