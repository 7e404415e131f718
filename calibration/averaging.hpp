// Coherent averaging of the scans of one direction.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "calibration/fourier.hpp"

namespace albedo::calibration {

/// The part of the spectrum that holds light, in cycles per point.
struct Passband {
    double lowest = 0;
    double highest = 0.5;
};

struct MeanScan {
    std::vector<double> values;
    std::size_t kept = 0;
    double noise = 0;  ///< The standard error of a point, from the scans' spread within the passband.
};

/// Moves each scan onto a template, to a fraction of a point, and averages those that are not spoiled.
class ScanAverager {
public:
    ScanAverager(std::span<const double> aligned_to, Passband passband);

    /// A scan is spoiled if it differs from the scans' median by a quarter more than is usual among them, or
    /// in brightness by over 2%. Telling which one takes three scans or more. There must be at least one.
    MeanScan operator()(const std::vector<std::vector<double>>& scans) const;

private:
    Bins spectrum(std::span<const double> scan) const;
    double delay(const Bins& bins) const;

    std::size_t points_;
    std::size_t size_;
    std::size_t first_;
    std::size_t end_;
    Bins template_;
};

}  // namespace albedo::calibration
