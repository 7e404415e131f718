#pragma once

#include <cstddef>
#include <string>
#include <vector>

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

struct ReflectanceSummary {
    std::size_t values = 0;
    std::size_t invalid = 0;
    std::vector<std::string> notes{};  ///< What the readers assumed.
};

/// The same from files to a file, in pieces, so that no cube need fit in memory.
ReflectanceSummary write_reflectance(const std::string& raw, const std::string& white,
                                     const std::string& dark, const std::string& out, bool overwrite = false,
                                     const ReflectanceOptions& options = {});

}  // namespace albedo
