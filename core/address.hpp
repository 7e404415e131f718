#pragma once

#include <map>
#include <optional>
#include <string>

namespace albedo {

/// A device's name, `scheme:target?key=value&key=value`. Whoever understands an option takes it, so that a
/// misspelt one is left over and can be refused.
class Address {
public:
    explicit Address(const std::string& text);

    const std::string& scheme() const { return scheme_; }

    /// Without the "//" that may come before it.
    const std::string& target() const { return target_; }

    std::optional<std::string> take(const std::string& key);
    double take_number(const std::string& key, double fallback, double lowest, double highest);
    int take_integer(const std::string& key, int fallback, int lowest, int highest);

    /// Throws if an option was not taken.
    void check_all_taken() const;

private:
    std::string scheme_;
    std::string target_;
    std::map<std::string, std::string> options_;
    std::string known_;
};

}  // namespace albedo
