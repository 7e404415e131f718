// From places on the plate to the sensor, for the middle band and for the others.
#pragma once

#include <vector>

#include "calibration/lens.hpp"

namespace albedo::calibration {

/// Each dot is left out of one of this many fits, to judge it by.
inline constexpr std::size_t folds = 5;

double rms(const std::vector<Complex>& errors);

/// A lens, and a polynomial for what that leaves, of the order that held-out dots favour. Away from the dots
/// the polynomial fades, and the lens alone extrapolates.
class PlateMap {
public:
    /// Drops from `dots` those that lie far off.
    PlateMap(std::vector<NumberedDot>& dots, int width, int height, int radial_terms);

    Complex operator()(Complex place) const;
    const Lens& lens() const { return lens_; }

    /// For each dot, where it was seen less where a fit without it puts it.
    const std::vector<Complex>& held_out_errors() const { return errors_; }

private:
    using Terms = Eigen::Matrix<double, 55, 1>;

    /// Each coordinate from -1 to 1 across the dots.
    Complex within_box(Complex place) const;
    Terms terms(Complex place) const;

    /// Keeps a polynomial for each order that so many dots can bear, and uses the highest.
    void fit(const std::vector<NumberedDot>& dots);
    void cross_validate(const std::vector<NumberedDot>& dots);

    Lens lens_;
    Complex low_;
    Complex high_;
    std::vector<Eigen::MatrixX2d> polynomials_;
    std::vector<Complex> errors_;
};

/// How far a band shows a point from where the middle band does: a shift, a scale and a turn, and, if
/// held-out dots favour that, a distortion of its own.
class BandShift {
public:
    struct Pair {
        Complex reference;
        Complex seen;
    };

    /// No shift.
    BandShift() = default;
    BandShift(std::vector<Pair>& pairs, int width, int height);

    Complex operator()(Complex reference) const;
    const std::vector<Complex>& held_out_errors() const { return errors_; }

private:
    Eigen::Matrix<Complex, 1, 6> terms(Complex reference) const;
    void fit(const std::vector<Pair>& pairs, Eigen::Index count);

    Complex middle_ = 1;
    Eigen::VectorXcd weights_;
    std::vector<Complex> errors_;
};

}  // namespace albedo::calibration
