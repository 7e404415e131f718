#pragma once

#include <cstdlib>

#include "core/fail.hpp"
#include "core/files.hpp"

namespace albedo {

/// Where calibrations and backbones are kept.
inline Path home() {
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): only read
        return Path(value ? value : "");
    };
    if (!variable("ALBEDO_HOME").empty()) return variable("ALBEDO_HOME");
    if (!variable("XDG_DATA_HOME").empty()) return variable("XDG_DATA_HOME") / "albedo";
    if (!variable("HOME").empty()) return variable("HOME") / ".local/share/albedo";
    fail(ErrorCode::file, "there is no folder to keep calibrations and backbones in; set ALBEDO_HOME");
}

}  // namespace albedo
