#include "sdk/storage/run_folder.hpp"

#include "sdk/measurement/stamps.hpp"
#include "sdk/storage/json_file.hpp"

namespace albedo::storage {

RunInfo RunFolder::read_manifest() const {
    if (!Run::exists(root.string()))
        fail(ErrorCode::file, "{} is not a run: it has no run.json", root.string());
    return read_json(manifest(), [](const Json& json) {
        RunInfo info{json.at("id"), json.at("serial"), json.at("simulated"), json.at("fields")};
        info.started = json.at("started");
        return info;
    });
}

void RunFolder::write_manifest(const RunInfo& info) const {
    write_json(manifest(),
               {{"id", info.id},
                {"started", iso_time(seconds_since_1970())},
                {"serial", info.serial},
                {"simulated", info.simulated},
                {"fields", info.fields}},
               false);
}

}  // namespace albedo::storage
