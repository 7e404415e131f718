#include "calibration/lens.hpp"

#include <algorithm>

#include <Eigen/Cholesky>
#include <Eigen/QR>

#include "core/statistics.hpp"

namespace albedo::calibration {
namespace {

/// More add nothing to so few weights.
constexpr std::size_t most_dots = 1000;

/// Without distortion nothing shows where its centre is, so the middle pulls on it as hard as one faint dot.
constexpr double centre_pull_px = 0.3;

}  // namespace

Lens::Lens(std::span<const NumberedDot> dots, int width, int height, int radial_terms)
    : middle_((width - 1) / 2.0, (height - 1) / 2.0),
      unit_(std::abs(middle_)),
      free_(radial_terms == 0 ? 8 : 10 + radial_terms) {
    for (const NumberedDot& dot : dots) per_place_ = std::min(per_place_, 1 / std::abs(dot.place));
    Eigen::MatrixXd design(dots.size(), 3);
    Eigen::MatrixXd seen(dots.size(), 2);
    for (Eigen::Index row = 0; const NumberedDot& dot : dots) {
        design.row(row) << dot.place.real() * per_place_, dot.place.imag() * per_place_, 1;
        seen.row(row++) << (dot.seen - middle_).real() / unit_, (dot.seen - middle_).imag() / unit_;
    }
    weights_.head<6>() = design.colPivHouseholderQr().solve(seen).reshaped();
    fit(dots);
}

Complex Lens::view(const Weights& w, Complex place) const {
    const double x = place.real() * per_place_;
    const double y = place.imag() * per_place_;
    return Complex(w(0) * x + w(1) * y + w(2), w(3) * x + w(4) * y + w(5)) / (w(6) * x + w(7) * y + 1);
}

Complex Lens::project(const Weights& w, Complex place) const {
    const Complex centre(w(8), w(9));
    const Complex off = view(w, place) - centre;
    const double r2 = std::norm(off);
    return centre + off * (1 + r2 * (w(10) + r2 * (w(11) + r2 * (w(12) + r2 * w(13)))));
}

Eigen::VectorXd Lens::errors(const Weights& weights, std::span<const NumberedDot> dots) const {
    const std::size_t count = std::min(dots.size(), most_dots);
    Eigen::VectorXd result(2 * count + 2);
    for (std::size_t i = 0; i < count; ++i) {
        const NumberedDot& dot = dots[count == dots.size() ? i : spread_index(i, dots.size())];
        const Complex error = middle_ + unit_ * project(weights, dot.place) - dot.seen;
        result.segment<2>(2 * static_cast<Eigen::Index>(i)) << error.real(), error.imag();
    }
    result.tail<2>() = centre_pull_px * weights.segment<2>(8);
    return result;
}

// Levenberg and Marquardt's method.
void Lens::fit(std::span<const NumberedDot> dots) {
    constexpr double nudge = 1e-7;
    Eigen::VectorXd present = errors(weights_, dots);
    double damping = 1e-6;
    for (int round = 0; round < 100; ++round) {
        Eigen::MatrixXd slopes(present.size(), free_);
        for (int i = 0; i < free_; ++i)
            slopes.col(i) = (errors(weights_ + nudge * Weights::Unit(i), dots) - present) / nudge;
        const Eigen::MatrixXd curvature = slopes.transpose() * slopes;
        const double before = present.squaredNorm();
        for (; damping < 1e6; damping *= 10) {
            Eigen::MatrixXd damped = curvature;
            damped.diagonal() *= 1 + damping;
            Weights tried = weights_;
            tried.head(free_) -= damped.ldlt().solve(slopes.transpose() * present);
            if (Eigen::VectorXd then = errors(tried, dots); then.squaredNorm() < before) {
                weights_ = tried;
                present = std::move(then);
                damping /= 10;
                break;
            }
        }
        if (!(present.squaredNorm() < (1 - 1e-4) * before)) return;
    }
}

}  // namespace albedo::calibration
