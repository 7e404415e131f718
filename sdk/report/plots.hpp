#pragma once

#include <string>
#include <vector>

#include "albedo/axis.hpp"
#include "albedo/geometry_fit.hpp"
#include "report/document.hpp"

namespace albedo::report {

std::string axis_label(AxisUnit unit);

/// A line, broken at each NaN. A few points are also marked.
struct Series {
    std::string name;
    std::vector<double> x;
    std::vector<double> y;
    bool dashed = false;
    bool scattered = false;  ///< Only its points are drawn.
};

/// Series with a name get a legend and a colour each. Without names they run from blue to orange.
Svg line_plot(const std::string& x_label, const std::string& y_label, const std::vector<Series>& series);

/// The same without a legend, where many series share the colours that `legend` shows.
Svg class_plot(const std::string& x_label, const std::string& y_label, const std::vector<Series>& series);
Svg legend(const std::vector<std::string>& names);

/// A bar for each name, from 0 to 100.
Svg bar_plot(const std::vector<std::string>& names, const std::vector<double>& values);

/// A row for each true class, shaded by its shares. Columns are numbered as the rows are.
Svg confusion_plot(const std::vector<std::string>& names,
                   const std::vector<std::vector<std::size_t>>& counts);

/// Each error is a line from its dot, magnified as the plot says.
Svg residual_plot(const GeometryFit& fit);

/// Row after row, from dark for the least value to light for the greatest.
Svg heat_map(const std::vector<double>& values, int columns, const std::string& unit);

/// The plot as a file that stands alone.
std::string svg_file(const Svg& plot);

}  // namespace albedo::report
