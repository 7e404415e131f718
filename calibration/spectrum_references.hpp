// The references of a spectrometer that gives spectra, and not interferograms.
#pragma once

#include <cstddef>
#include <vector>

#include "calibration/scan_references.hpp"

namespace albedo::calibration {

struct SpectrumFormat {
    bool absorbance = false;  ///< The device has divided by a background of its own.
    double full_scale = 0;    ///< Values from here up are clipped; 0 if that cannot be seen.

    /// Counts above the dark are divided by this polynomial of themselves, lowest power first.
    std::vector<double> nonlinearity;
};

struct SpectrumReferences {
    SpectrumFormat format;
    Axis axis;
    std::vector<double>
        white;  ///< Linear and less the dark; NaN where that saturates or is under three standard errors.
    std::vector<double> dark;
    std::vector<double> white_reflectance;

    /// NaN where any scan saturates. Throws `calibration` for scans on another axis.
    Reflectance operator()(const Scans& scans) const;
};

/// Throws `calibration` if the white saturates, or if an absorbance of the white is not near 0.
void check_white(const SpectrumFormat& format, const Scans& white);

/// `dark` has no scans if the device has no dark offset. Throws `calibration` if it is too like the white.
SpectrumReferences average_references(const SpectrumFormat& format, const Scans& white, const Scans& dark);

}  // namespace albedo::calibration
