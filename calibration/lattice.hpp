// Numbers the dots of a plate. Points are complex numbers here, so that a quarter turn is a product with i.
#pragma once

#include <complex>
#include <optional>
#include <vector>

#include "albedo/seed.hpp"

namespace albedo::calibration {

using Complex = std::complex<double>;

/// Fewer show no lens.
inline constexpr std::size_t least_dots = 20;

struct NumberedDot {
    Complex place;  ///< Column and row on the plate.
    Complex seen;   ///< On the sensor.
};

class DotIndex {
public:
    explicit DotIndex(std::vector<Point> dots);
    std::optional<Complex> nearest(Complex point, double radius) const;

private:
    std::vector<Point> dots_;  ///< By rising x.
};

/// Grows a grid from the middle of the dots outwards, following distortion and perspective, and round missing
/// ones. Dots that lie off it are left out. Its columns count most nearly to the right.
std::vector<NumberedDot> number_dots(std::vector<Point> dots);

}  // namespace albedo::calibration
