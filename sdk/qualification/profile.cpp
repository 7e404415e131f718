#include "sdk/qualification/profile.hpp"

#include "core/files.hpp"
#include "core/statistics.hpp"
#include "core/toml.hpp"

namespace albedo {

std::string default_profile() {
    return
#include "default_profile.inc"
        ;
}

namespace qualification {
namespace {

std::vector<std::string> keys_of(const toml::table& table) {
    std::vector<std::string> keys;
    for (const auto& [key, value] : table) keys.emplace_back(key.str());
    return keys;
}

std::vector<double> read_setting(const std::string& name, const toml::node& node, bool is_list) {
    const bool counts = name == "repeats" || name == "scans";
    const double lowest = name == "repeats" ? 3 : 1;
    const double highest = name == "repeats" ? 60 : counts ? 4096 : 1e5;
    std::vector<double> values;
    if (is_list && node.is_array())
        for (const toml::node& item : *node.as_array()) values.push_back(item.value_or(not_a_number));
    if (values.empty()) values.push_back(node.value_or(not_a_number));
    for (const double value : values)
        if (!(value >= lowest && value <= highest) || (counts && value != std::floor(value)))
            fail(ErrorCode::format, "line {}: '{}' must be a {}number from {} to {}",
                 node.source().begin.line, name, counts ? "whole " : "", lowest, highest);
    return values;
}

Profile::Limits read_limits(const std::string& name, const toml::node& node) {
    const toml::table* table = node.as_table();
    if (!table || table->empty())
        fail(ErrorCode::format, "line {}: '{}' must be like {{ min = 0, max = 1 }}, or false",
             node.source().begin.line, name);
    check_keys(*table, {"min", "max"});
    const auto limit = [&](const char* key) {
        return table->contains(key) ? required<double>(*table, key) : not_a_number;
    };
    return {limit("min"), limit("max")};
}

}  // namespace

Profile::Profile(const std::string& path, const std::string& kind) {
    const toml::table usual = parse_toml(default_profile());
    const std::string text = path.empty() ? "" : read_text(path);
    concerning(path, [&] {
        const toml::table own = parse_toml(text);
        check_keys(own, keys_of(usual));
        for (const auto& [key, value] : own)
            check_keys(table_of(value, key.str()), keys_of(*usual[key].as_table()));
        for (const auto& [key, fallback] : *usual[kind].as_table()) {
            const std::string name(key.str());
            const toml::node& node = own[kind][name] ? *own[kind][name].node() : fallback;
            if (!fallback.is_table())
                settings_[name] = read_setting(name, node, fallback.is_array());
            else if (!node.is_boolean() || node.value_or(true))
                limits_[name] = read_limits(name, node);
        }
    });
}

TestResult Profile::judge(const std::string& name, double value, const std::string& detail) const {
    TestResult result = skip(name, "switched off in the profile");
    result.value = value;
    if (!limits_.contains(name)) return result;
    const bool outside = std::isnan(value) || value < result.min || value > result.max;
    result.status = outside ? CheckStatus::failed : CheckStatus::passed;
    result.detail = detail;
    return result;
}

TestResult Profile::skip(const std::string& name, const std::string& reason) const {
    const Limits limits = limits_.contains(name) ? limits_.at(name) : Limits{not_a_number, not_a_number};
    return {name, CheckStatus::skipped, not_a_number, limits.min, limits.max, reason};
}

}  // namespace qualification
}  // namespace albedo
