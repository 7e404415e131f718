// Numbers the dots of a plate. Points are complex numbers here, so that a quarter turn is a product with i.
#pragma once

#include <complex>
#include <vector>

#include "albedo/seed.hpp"

namespace albedo::calibration {

using Complex = std::complex<double>;

struct NumberedDot {
    Complex place;  ///< Column and row on the plate.
    Complex seen;   ///< On the sensor.
};

/// Where the numbering starts: a dot, and the step to its neighbour that is most nearly to the right.
struct LatticeOrigin {
    Complex dot;
    Complex step;
};

/// At the dot nearest to `middle`. There must be at least two dots.
LatticeOrigin find_origin(const std::vector<Point>& dots, Complex middle);

/// Grows outwards from the origin, following the distortion. Dots that lie off the lattice are left out.
std::vector<NumberedDot> number_dots(std::vector<Point> dots, LatticeOrigin origin);

}  // namespace albedo::calibration
