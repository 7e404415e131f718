#pragma once

#include <map>
#include <string>
#include <vector>

namespace albedo::formats {

/// Settings and remarks, under the names that the file gives them.
using Parameters = std::map<std::string, std::string>;

inline std::string value_of(const Parameters& parameters, const std::string& name) {
    const auto found = parameters.find(name);
    return found == parameters.end() ? "" : found->second;
}

/// What is known of a file beside its values.
struct About {
    std::string format{};
    Parameters parameters{};
    std::vector<std::string> notes{};  ///< What the reader assumed or left out.
};

}  // namespace albedo::formats
