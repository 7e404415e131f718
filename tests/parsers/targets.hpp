// Everything that parses a device's bytes, for the fuzzers and for the seeded tests alike.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace albedo::test {

struct ParserTarget {
    std::string name;
    std::string healthy;

    /// Throws `Error` if it refuses the input. Any other exception is a fault.
    std::function<void(std::string_view)> run;
};

std::vector<ParserTarget> device_targets();

}  // namespace albedo::test
