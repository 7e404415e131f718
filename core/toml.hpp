#pragma once

#include <string>

#include <toml++/toml.h>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace albedo {

inline toml::table parse_toml(const std::string& text) {
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        fail(ErrorCode::format, "line {}: {}", error.source().begin.line, error.description());
    }
}

}  // namespace albedo
