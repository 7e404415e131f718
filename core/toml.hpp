#pragma once

#include <algorithm>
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

inline void check_keys(const toml::table& table, const std::vector<std::string>& known) {
    for (const auto& [key, value] : table)
        if (!std::ranges::contains(known, key.str()))
            fail(ErrorCode::format, "line {}: '{}' is not one of: {}", value.source().begin.line, key.str(),
                 join(known));
}

template <class Value>
Value required(const toml::table& table, const char* key) {
    const auto value = table[key].value<Value>();
    if (!value)
        fail(ErrorCode::format, "line {}: '{}' is missing, or is not {}", table.source().begin.line, key,
             std::is_same_v<Value, std::string> ? "text"
             : std::is_integral_v<Value>        ? "a whole number"
                                                : "a number");
    return *value;
}

inline double positive(const toml::table& table, const char* key,
                       std::optional<double> fallback = std::nullopt) {
    if (fallback && !table.contains(key)) return *fallback;
    const auto value = required<double>(table, key);
    if (!(value > 0 && value < 1e9))
        fail(ErrorCode::format, "line {}: '{}' must be above 0", table.get(key)->source().begin.line, key);
    return value;
}

inline const toml::table& table_of(const toml::node& node, std::string_view name) {
    if (!node.is_table())
        fail(ErrorCode::format, "line {0}: '{1}' must be a table, written [{1}]", node.source().begin.line,
             name);
    return *node.as_table();
}

}  // namespace albedo
