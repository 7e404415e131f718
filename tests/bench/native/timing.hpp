#pragma once

#include <chrono>
#include <vector>

#include "core/statistics.hpp"

namespace albedo {

template <class Job>
double seconds(Job job, int repeats = 1) {
    const auto start = std::chrono::steady_clock::now();
    for (int repeat = 0; repeat < repeats; ++repeat) job();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / repeats;
}

template <class Job>
double median_seconds(Job job, int repeats = 1) {
    job();
    std::vector<double> times(5);
    for (double& time : times) time = seconds(job, repeats);
    return median(times);
}

}  // namespace albedo
