#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "albedo/axis.hpp"
#include "albedo/progress.hpp"

namespace albedo {

/// The plates' certified reflectance. A spectrum of one value without an axis holds at every wavelength.
struct Certificates {
    Spectrum white =
        Spectrum();  ///< Without it the white counts as 1, and results are relative to that plate.
    Spectrum dark = Spectrum();  ///< Without it the dark counts as 0.
};

/// `source` is a number such as "0.99" or "99%", or a CSV file with a column of wavelengths in nm and one of
/// reflectance.
Spectrum read_certificate(const std::string& source);

struct CalibrationOptions {
    Certificates certificates = Certificates();
    double valid_hours = 0;  ///< 0 means 24 for a head and 4 for a spectrometer.

    int frames = 8;  ///< Averaged for each band of a head's white and dark plates.
    double dot_pitch_mm =
        0;  ///< Between the centres of neighbouring dots; needed unless the head has its own plate.

    /// The known reflectance of coloured tiles, which a head is shown in this order to verify its bands.
    std::vector<Spectrum> tiles{};

    int scans = 128;  ///< Averaged for each of a spectrometer's references.
    std::string apodisation = "norton-beer-medium";
    std::string phase = "mertz";
    int zero_filling = 1;  ///< 2 gives twice the points, and so on.

#ifndef SWIG
    Progress progress{};  ///< Of the current step.
#endif
};

struct CalibrationInfo {
    std::string id{};
    std::string path{};
    std::string serial{};
    double time = 0;  ///< In seconds since 1970, as is `expires`.
    double expires = 0;
    double temperature_celsius = 0;
    std::string reference_basis{};  ///< "relative" or "certified".
    std::size_t invalid = 0;        ///< Pixels over all bands, or points, that can give no reflectance.
    double mm_per_pixel = 0;
    double residual_px = 0;  ///< The worst band's RMS distance between its dots and its geometric fit.
};

enum class Reference { white, dark, dots, tile };

struct Prompt {
    Reference reference = Reference::white;
    std::string text{};
    bool needs_operator = true;  ///< False if the instrument presents the reference by itself.
};

/// A calibration in progress. It is stored, and takes effect, only once its last step has passed.
class Procedure {
public:
    bool done() const;

    /// What must be in place before the next `proceed`.
    Prompt prompt() const;

    /// Measures that reference. After a failure the same step can be repeated.
    void proceed();

    /// Needs `done()`.
    CalibrationInfo result() const;

#ifndef SWIG
    struct Impl;
    explicit Procedure(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}
#endif

private:
    std::shared_ptr<Impl> impl_;
};

}  // namespace albedo
