// Small records as JSON objects that carry their format's version.
#pragma once

#include <nlohmann/json.hpp>

#include "core/fail.hpp"
#include "core/files.hpp"

namespace albedo::storage {

using Json = nlohmann::ordered_json;

inline constexpr int json_format = 1;

inline void write_json(const Path& path, const Json& content, bool overwrite) {
    Json json{{"albedo_format", json_format}};
    json.update(content);
    make_folder(path.parent_path());
    write_file(path, json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n', overwrite);
}

/// Returns what `take` makes of the object. A member that is missing or of another type is damage.
template <class Take>
auto read_json(const Path& path, Take take) {
    try {
        const Json json = Json::parse(read_text(path));
        if (json.at("albedo_format") > json_format)
            fail(ErrorCode::format,
                 "a later release wrote {}, in format {}, and this one reads up to {}; update Albedo",
                 path.string(), json.at("albedo_format").dump(), json_format);
        return take(json);
    } catch (const Json::exception& error) {
        fail(ErrorCode::format, "{} is damaged ({}); restore it from a copy", path.string(), error.what());
    }
}

}  // namespace albedo::storage
