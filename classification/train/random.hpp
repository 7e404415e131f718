#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

namespace albedo::train {

/// The standard fixes the engine's output, but not that of its distributions or of std::shuffle.
class Random {
public:
    explicit Random(std::uint64_t seed = 1) : engine_(seed) {}

    std::size_t below(std::size_t count) { return engine_() % count; }
    double share() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

    template <class Value>
    std::vector<Value> shuffled(std::vector<Value> values) {
        for (std::size_t left = values.size(); left > 1; --left)
            std::swap(values[below(left)], values[left - 1]);
        return values;
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace albedo::train
