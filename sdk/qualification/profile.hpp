#pragma once

#include <map>
#include <string>
#include <vector>

#include "albedo/qualification.hpp"

namespace albedo::qualification {

/// One kind of instrument's table of the default profile, with the user's changes.
class Profile {
public:
    Profile(const std::string& path, const std::string& kind);

    double number(const std::string& name) const { return settings_.at(name).front(); }
    const std::vector<double>& numbers(const std::string& name) const { return settings_.at(name); }

    /// NaN fails.
    TestResult judge(const std::string& name, double value, const std::string& detail = "") const;
    TestResult skip(const std::string& name, const std::string& reason) const;

    struct Limits {
        double min;
        double max;
    };

private:
    std::map<std::string, std::vector<double>> settings_;
    std::map<std::string, Limits> limits_;  ///< Without the tests that are switched off.
};

}  // namespace albedo::qualification
