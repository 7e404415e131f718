#pragma once

#include <string>
#include <vector>

#include "albedo/cube.hpp"
#include "albedo/geometry_fit.hpp"

namespace albedo {

/// Fits images of one dotted plate. Each band of each cube is a band, but a colour photo is one.
GeometryFit fit_geometry(const std::vector<Cube>& images);

/// An HTML page with the figures and the residuals.
void write_geometry_report(const GeometryFit& fit, const std::string& path, bool overwrite = false);

}  // namespace albedo
