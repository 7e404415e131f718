// What the commands and the console's API say of things, as JSON and as text.
#pragma once

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "albedo/albedo.hpp"

namespace cli {

using Json = nlohmann::ordered_json;

/// A command prints the JSON or the text, after the notes.
struct Result {  // NOLINT(bugprone-exception-escape): the JSON library's destructor allocates
    Json json;
    std::string text;
    bool passed = true;
    std::vector<std::string> notes;
};

/// On one line. What is not UTF-8 is replaced.
inline std::string text_of(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

inline Json failure_json(albedo::ErrorCode code, const std::string& message) {
    return {{"passed", false}, {"error", {{"code", code}, {"message", message}}}};
}

const char* status_name(albedo::CheckStatus status);
Result describe_devices(const std::vector<albedo::DeviceInfo>& devices);
Result describe_calibration(const albedo::CalibrationInfo& info, const albedo::InstrumentInfo& instrument);
Result describe_qualification(const albedo::Qualification& record, const albedo::InstrumentInfo& instrument);
Result describe_history(const std::vector<albedo::HistoryEntry>& records);
Result describe_light_setup(const albedo::LightSetup& setup);

Result describe_model(const albedo::ModelInfo& model);
Result describe_evaluation(const albedo::Evaluation& figures);
Result describe_errors(const albedo::ValueErrors& errors);

/// Adds all that is known of a run; or only its state and its gaps.
void add_run(Result& result, const albedo::RunInfo& run);
void add_run_state(Result& result, const albedo::RunInfo& run);

/// A sentence for each thing about a capture that its operator should know.
std::vector<std::string> remarks_on(const albedo::Capture& capture);
Result describe_lot(const albedo::LotSummary& lot);

}  // namespace cli
