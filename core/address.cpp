#include "core/address.hpp"

#include <cmath>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace albedo {

Address::Address(const std::string& text) {
    const auto question = text.find('?');
    const std::string name(trim(text.substr(0, question)));
    const auto colon = name.find(':');
    if (colon != std::string::npos) scheme_ = lower(name.substr(0, colon));
    target_ = name.substr(colon + 1);
    if (target_.starts_with("//")) target_.erase(0, 2);
    if (question == std::string::npos) return;

    for (const std::string& option : split(text.substr(question + 1), '&')) {
        if (option.empty()) continue;
        const auto equals = option.find('=');
        if (equals == std::string::npos)
            fail(ErrorCode::usage, "the option '{0}' needs a value: {0}=VALUE", option);
        if (!options_.emplace(lower(trim(option.substr(0, equals))), trim(option.substr(equals + 1))).second)
            fail(ErrorCode::usage, "the option '{}' is given twice", option.substr(0, equals));
    }
}

std::optional<std::string> Address::take(const std::string& key) {
    known_ += (known_.empty() ? "" : ", ") + key;
    const auto option = options_.extract(key);
    return option ? std::optional(option.mapped()) : std::nullopt;
}

double Address::take_number(const std::string& key, double fallback, double lowest, double highest) {
    const auto text = take(key);
    if (!text) return fallback;
    const auto value = parse_number(*text);
    if (!value || !(*value >= lowest && *value <= highest))
        fail(ErrorCode::usage, "{}={} must be a number from {} to {}", key, *text, lowest, highest);
    return *value;
}

int Address::take_integer(const std::string& key, int fallback, int lowest, int highest) {
    const double value = take_number(key, fallback, lowest, highest);
    if (value != std::floor(value)) fail(ErrorCode::usage, "{}={} must be a whole number", key, value);
    return static_cast<int>(value);
}

void Address::check_all_taken() const {
    if (!options_.empty())
        fail(ErrorCode::usage, "there is no option '{}'; this device has: {}", options_.begin()->first,
             known_.empty() ? "none" : known_);
}

}  // namespace albedo
