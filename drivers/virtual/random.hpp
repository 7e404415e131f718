#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <span>
#include <vector>

namespace albedo::simulation {

/// A stream of random numbers that depends only on its keys, so that anything can be drawn again.
class Random {
public:
    Random(std::initializer_list<std::uint64_t> keys) {
        for (const std::uint64_t key : keys) state_ = (*this)() ^ key;
    }

    double uniform(double low, double high) { return std::uniform_real_distribution(low, high)(*this); }
    double normal() { return std::normal_distribution()(*this); }
    std::size_t below(std::size_t limit) { return (*this)() % limit; }

    // SplitMix64, which costs nothing to seed.
    using result_type = std::uint64_t;  // NOLINT(readability-identifier-naming)
    static constexpr result_type min() { return 0; }
    static constexpr result_type max() { return ~result_type{0}; }
    result_type operator()() {
        std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
        return bits ^ (bits >> 31);
    }

private:
    std::uint64_t state_ = 0;
};

/// Keeps apart the streams drawn from one seed.
enum Purpose : std::uint64_t { for_flaws = 1, for_samples, for_layout, for_noise };

/// Normal deviates drawn once. The sum of two slices taken at random is fresh noise, at the cost of a copy.
class NoiseTable {
public:
    explicit NoiseTable(std::size_t slice_size) : slice_size_(slice_size), values_(slice_size + starts) {
        Random random{for_noise};
        // In pairs of opposite sign, so that averaged noise tends to exactly 0.
        for (std::size_t i = 0; i < values_.size() / 2; ++i) {
            values_[i] = static_cast<float>(random.normal() * 0.7071067811865476);
            values_[i + values_.size() / 2] = -values_[i];
        }
    }

    /// Its variance is one half.
    std::span<const float> slice(Random& random) const {
        return std::span(values_).subspan(random.below(starts), slice_size_);
    }

private:
    static constexpr std::size_t starts = std::size_t{1} << 17;
    std::size_t slice_size_;
    std::vector<float> values_;
};

}  // namespace albedo::simulation
