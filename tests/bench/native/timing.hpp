#pragma once

#include <chrono>
#include <vector>

#include "core/statistics.hpp"

namespace albedo {

inline double seconds_since(std::chrono::steady_clock::time_point start) {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The mean of as many calls as fill 50 ms.
template <class Job>
double seconds(const Job& job) {
    const auto start = std::chrono::steady_clock::now();
    for (int calls = 1; true; ++calls) {
        job();
        if (const double spent = seconds_since(start); spent >= 0.05) return spent / calls;
    }
}

/// Of six rounds, or those that begin within two seconds. The first counts only if it is alone.
template <class Job>
double median_seconds(const Job& job) {
    const auto start = std::chrono::steady_clock::now();
    std::vector<double> times;
    while (times.size() < 6 && seconds_since(start) < 2) times.push_back(seconds(job));
    if (times.size() > 1) times.erase(times.begin());
    return median(times);
}

}  // namespace albedo
