#include "sdk/storage/run_folder.hpp"

#include <nlohmann/json.hpp>

#include "core/fail.hpp"
#include "sdk/measurement/stamps.hpp"

namespace albedo::storage {
namespace {

constexpr int format_version = 1;

}  // namespace

RunInfo RunFolder::read_manifest() const {
    if (!Run::exists(root.string()))
        fail(ErrorCode::file, "{} is not a run: it has no run.json", root.string());
    try {
        const auto json = nlohmann::json::parse(read_text(manifest()));
        if (json.at("albedo_format") > format_version)
            fail(ErrorCode::format, "a later release wrote {}; update Albedo", root.string());
        return {json.at("id"), json.at("serial"), json.at("simulated"), json.at("fields")};
    } catch (const nlohmann::json::exception& error) {
        fail(ErrorCode::format, "{} is damaged ({}); restore it from a copy", manifest().string(),
             error.what());
    }
}

void RunFolder::write_manifest(const RunInfo& info) const {
    const nlohmann::ordered_json json{{"albedo_format", format_version},
                                      {"id", info.id},
                                      {"started", iso_time(seconds_since_1970())},
                                      {"serial", info.serial},
                                      {"simulated", info.simulated},
                                      {"fields", info.fields}};
    write_file(manifest(), json.dump(2) + '\n', false);
}

}  // namespace albedo::storage
