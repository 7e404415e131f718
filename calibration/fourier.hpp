// Fourier transforms. The forward one is unnormalised, and a real signal's spectrum has size / 2 + 1 bins.
#pragma once

#include <complex>
#include <cstddef>
#include <vector>

namespace albedo::calibration {

using Bins = std::vector<std::complex<double>>;

Bins forward(const std::vector<double>& signal);
std::vector<double> inverse(const Bins& bins);

/// From `size` complex bins to as many complex values.
Bins inverse_complex(const Bins& bins);

}  // namespace albedo::calibration
