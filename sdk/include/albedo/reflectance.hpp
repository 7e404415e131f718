#pragma once

#include "albedo/calibration.hpp"
#include "albedo/cube.hpp"

namespace albedo {

enum class References {
    automatic,  ///< `frame` if both have the sample's shape. Otherwise the caller must choose.
    frame,      ///< Pixel by pixel.
    line,       ///< A push-broom's: each is averaged over its lines.
};

struct ReflectanceOptions {
    References references = References::automatic;
    Certificates certificates = Certificates();
};

/// R = (raw - dark) / (white - dark), never clipped. NaN where a value is saturated, or where white - dark is
/// under three standard errors.
Cube reflectance(const Cube& raw, const Cube& white, const Cube& dark,
                 const ReflectanceOptions& options = {});

}  // namespace albedo
