#pragma once

#include <string>
#include <vector>

#include "albedo/calibration.hpp"
#include "core/files.hpp"

namespace albedo {

/// What the plates reflect at each point of an axis.
struct PlateReflectance {
    std::vector<double> white;
    std::vector<double> dark;
};

/// Throws if a certificate does not cover the axis, or cannot be that of its plate.
PlateReflectance plate_reflectance(const Certificates& certificates, const Axis& axis);

/// Throws if the spectrum does not cover the axis.
std::vector<double> tile_reflectance(const Spectrum& tile, const Axis& axis);

/// Files are named from `folder`.
Certificates parse_certificates(const std::string& text, const Path& folder);

std::string reference_basis(const Certificates& certificates);

}  // namespace albedo
