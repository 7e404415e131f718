// The arithmetic of qualification.
#pragma once

#include <span>
#include <vector>

#include "albedo/axis.hpp"

namespace albedo::calibration {

struct Line {
    double slope;
    double intercept;

    double operator()(double x) const { return intercept + slope * x; }
};

/// By least squares. Without weights each point counts the same.
Line fit_line(std::span<const double> x, std::span<const double> y, std::span<const double> weights = {});

/// The centre of gravity of the top `fraction` of the absorbance band whose peak lies within 0.7% of
/// `expected`. NaN if there is none. The axis rises.
double band_position(const Axis& axis, std::span<const double> absorbance, double expected, double fraction);

/// The RMS noise of one spectrum between those wavelengths, from the differences of successive ones, each
/// less a straight line. NaN if under five points lie there.
double noise_between(const std::vector<double>& nm, const std::vector<std::vector<double>>& spectra,
                     double from_nm, double to_nm);

/// The spectrum on the same axis, if each point really lies at `scale` times its value. Points that then have
/// no data keep that of the nearest end.
std::vector<double> with_axis_corrected(const Axis& axis, std::vector<double> values, double scale);

}  // namespace albedo::calibration
