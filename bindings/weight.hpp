// About how many bytes a value holds, for collectors, which see only its small proxy.
#pragma once

#include "support.hpp"

namespace albedo::bindings {

/// The bytes outside the value itself. `generate` adds the sum of the fields for each struct.
template <class T>
std::size_t weight(const T& /*value*/) {
    return 0;
}

inline std::size_t weight(const std::string& text) {
    return text.size();
}

template <class T>
std::size_t weight(const std::vector<T>& values) {
    std::size_t sum = values.size() * sizeof(T);
    for (const T& value : values) sum += weight(value);
    return sum;
}

template <class T>
std::size_t weight(const std::map<std::string, T>& values) {
    constexpr std::size_t entry = 128;
    return values.size() * entry;
}

inline std::size_t weight(const Cube& cube) {
    return cube.values().size_bytes();
}

}  // namespace albedo::bindings
