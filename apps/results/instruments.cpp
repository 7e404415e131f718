#include <array>
#include <cmath>

#include <fmt/core.h>

#include "results/results.hpp"

namespace cli {

const char* status_name(albedo::CheckStatus status) {
    return std::array{"passed", "failed", "skipped"}.at(static_cast<std::size_t>(status));
}

Result describe_devices(const std::vector<albedo::DeviceInfo>& devices) {
    Result result{{{"devices", Json::array()}}};
    for (const albedo::DeviceInfo& device : devices) {
        result.json["devices"].push_back({{"address", device.address},
                                          {"model", device.model},
                                          {"accessible", device.problem.empty()},
                                          {"problem", device.problem}});
        result.text += fmt::format("{:<20} {}{}{}\n", device.address, device.model,
                                   device.problem.empty() ? "" : ": ", device.problem);
    }
    result.text += fmt::format("{} on USB. Those on a network or a serial port are not looked for.",
                               result.json["devices"].size());
    return result;
}

Result describe_calibration(const albedo::CalibrationInfo& info, const albedo::InstrumentInfo& instrument) {
    Result result{{{"passed", true},
                   {"id", info.id},
                   {"serial", info.serial},
                   {"simulated", instrument.simulated},
                   {"path", info.path},
                   {"expires", info.expires},
                   {"reference_basis", info.reference_basis},
                   {"invalid", info.invalid}},
                  fmt::format("{} is calibrated for {:.3g} hours; its reflectance is {}.", info.serial,
                              (info.expires - info.time) / 3600, info.reference_basis)};
    if (instrument.kind == albedo::InstrumentKind::head) {
        result.json.update({{"mm_per_pixel", info.mm_per_pixel},
                            {"residual_px", info.residual_px},
                            {"mended", info.mended}});
        result.text += fmt::format("\nA pixel is {:.4g} mm, and the dots fit within {:.3f} px.",
                                   info.mm_per_pixel, info.residual_px);
    }
    if (const std::string& identity = instrument.band_identity; !identity.empty()) {
        result.json["band_identity"] = identity;
        result.text += fmt::format("\nBand identity is {}.{}", identity,
                                   identity == "verified" ? "" : " Verify it with --tile.");
    }
    return result;
}

Result describe_qualification(const albedo::Qualification& record, const albedo::InstrumentInfo& instrument) {
    Result result{{{"passed", record.passed},
                   {"id", record.id},
                   {"serial", record.serial},
                   {"simulated", instrument.simulated}},
                  "",
                  record.passed};
    for (const albedo::TestResult& test : record.tests) {
        result.json["tests"].push_back({{"name", test.name},
                                        {"status", status_name(test.status)},
                                        {"passed", test.status == albedo::CheckStatus::skipped
                                                       ? Json()
                                                       : Json(test.status == albedo::CheckStatus::passed)},
                                        {"value", test.value},
                                        {"min", test.min},
                                        {"max", test.max},
                                        {"detail", test.detail}});
        result.text +=
            fmt::format("{:8}{:30}{:>11}  {}\n", status_name(test.status), test.name,
                        std::isnan(test.value) ? "" : fmt::format("{:.4g}", test.value), test.detail);
    }
    result.text += fmt::format("{} has {}.", record.serial, record.passed ? "passed" : "failed");
    return result;
}

Result describe_history(const std::vector<albedo::HistoryEntry>& records) {
    Result result{
        {{"records", Json::array()}},
        records.empty() ? "Nothing is on record." : "The white is given against each instrument's first."};
    std::map<std::string, double> first_white;
    for (const albedo::HistoryEntry& record : records) {
        Json& entry = result.json["records"].emplace_back(Json{{"kind", record.kind},
                                                               {"id", record.id},
                                                               {"serial", record.serial},
                                                               {"time", record.time},
                                                               {"passed", record.passed},
                                                               {"figures", record.figures},
                                                               {"certificate", record.certificate}});
        result.text += fmt::format("\n{}  {}  {:13}  {}", record.serial, record.date, record.kind,
                                   record.passed ? "passed" : "failed");
        if (const auto white = record.figures.find("white_level"); white != record.figures.end()) {
            const double drift =
                100 * (white->second / first_white.emplace(record.serial, white->second).first->second - 1);
            entry["white_drift_percent"] = drift;
            result.text += fmt::format("  white {:+.2f}%", drift);
        }
    }
    return result;
}

Result describe_light_setup(const albedo::LightSetup& setup) {
    Result result{{{"name", setup.name}, {"bands", Json::array()}},
                  setup.name + "\n    nm  strobe us  light  range filled"};
    for (std::size_t band = 0; band < setup.axis.size(); ++band) {
        result.json["bands"].push_back({{"wavelength_nm", setup.axis.values[band]},
                                        {"pulse_us", setup.pulses_us[band]},
                                        {"gain", setup.gains[band]},
                                        {"fill", setup.fill[band]}});
        result.text += fmt::format("\n{:6g} {:10g} {:5.1f}x {:12.0f}%", setup.axis.values[band],
                                   setup.pulses_us[band], setup.gains[band], 100 * setup.fill[band]);
    }
    return result;
}

}  // namespace cli
