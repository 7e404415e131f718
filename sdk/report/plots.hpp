#pragma once

#include <string>
#include <vector>

#include "albedo/geometry_fit.hpp"
#include "report/document.hpp"

namespace albedo::report {

/// A line, broken at each NaN. A few points are also marked.
struct Series {
    std::string name;
    std::vector<double> x;
    std::vector<double> y;
    bool dashed = false;
};

/// Series with a name get a legend and a colour each. Without names they run from blue to orange.
Svg line_plot(const std::string& x_label, const std::string& y_label, const std::vector<Series>& series);

/// Each error is a line from its dot, magnified as the plot says.
Svg residual_plot(const GeometryFit& fit);

/// Row after row, from dark for the least value to light for the greatest.
Svg heat_map(const std::vector<double>& values, int columns, const std::string& unit);

}  // namespace albedo::report
