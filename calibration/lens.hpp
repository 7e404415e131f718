#pragma once

#include <span>

#include <Eigen/Core>

#include "calibration/lattice.hpp"

namespace albedo::calibration {

/// From places on a flat plate to the sensor: a perspective view, and then radial distortion about a centre.
class Lens {
public:
    /// Starts from the affine fit. With no radial terms it stays a perspective view; there are four at most.
    Lens(std::span<const NumberedDot> dots, int width, int height, int radial_terms);

    /// Goes on from the present fit.
    void fit(std::span<const NumberedDot> dots);

    Complex operator()(Complex place) const { return middle_ + unit_ * project(weights_, place); }
    Complex undistorted(Complex place) const { return middle_ + unit_ * view(weights_, place); }
    Complex centre() const { return middle_ + unit_ * Complex(weights_(8), weights_(9)); }

private:
    /// Eight of the view, two of the centre, and the radial terms. Lengths are in units near the view's size.
    using Weights = Eigen::Matrix<double, 14, 1>;

    Complex view(const Weights& weights, Complex place) const;
    Complex project(const Weights& weights, Complex place) const;
    Eigen::VectorXd errors(const Weights& weights, std::span<const NumberedDot> dots) const;

    Complex middle_;
    double unit_;
    double per_place_ = 1;
    int free_;
    Weights weights_ = Weights::Zero();
};

}  // namespace albedo::calibration
