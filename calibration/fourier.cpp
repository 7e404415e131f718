#include "calibration/fourier.hpp"

#include <unsupported/Eigen/FFT>

namespace albedo::calibration {
namespace {

/// It caches plans, so each thread has its own.
Eigen::FFT<double>& engine() {
    thread_local Eigen::FFT<double> fft({}, Eigen::FFT<double>::HalfSpectrum);
    return fft;
}

}  // namespace

Bins forward(const std::vector<double>& signal) {
    Bins bins(signal.size() / 2 + 1);
    engine().fwd(bins.data(), signal.data(), std::ssize(signal));
    return bins;
}

std::vector<double> inverse(const Bins& bins) {
    std::vector<double> signal(2 * (bins.size() - 1));
    engine().inv(signal.data(), bins.data(), std::ssize(signal));
    return signal;
}

Bins inverse_complex(const Bins& bins) {
    Bins values(bins.size());
    engine().inv(values.data(), bins.data(), std::ssize(bins));
    return values;
}

}  // namespace albedo::calibration
