#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "albedo/axis.hpp"
#include "albedo/progress.hpp"

namespace albedo {

/// A standard that a spectrometer is qualified on.
struct Standard {
    std::string serial{};
    Spectrum reflectance = Spectrum();  ///< Of a grey one.
    Axis bands = Axis();                ///< Of a wavelength standard.
    double band_fraction = 0.1;         ///< A band lies at the centre of gravity of so much of its top.
    long long position = -1;            ///< In the sample changer. Without it, the operator is asked.
};

/// What is certified of the plates. A spectrum of one value without an axis holds at every wavelength.
struct Certificates {
    /// Without it the white counts as 1, and results are relative to that plate.
    Spectrum white = Spectrum();
    Spectrum dark = Spectrum();  ///< Without it the dark counts as 0.

    /// Between the centres of neighbouring dots; needed unless the head has its own plate.
    double dot_pitch_mm = 0;

    std::string white_serial{};
    std::string dark_serial{};
    std::string dots_serial{};
    Standard wavelength = Standard();
    std::vector<Standard> greys{};
};

/// `source` is a number such as "0.99" or "99%", or a CSV file with a column of wavelengths in nm and one of
/// reflectance.
Spectrum read_certificate(const std::string& source);

/// A TOML file for a set of plates and standards; see docs/calibration.md.
Certificates read_certificates(const std::string& path);

struct CalibrationOptions {
    Certificates certificates = Certificates();
    double valid_hours = 0;  ///< 0 means 24 for a head and 4 for a spectrometer.
    double settle_s = 10;    ///< How long a real instrument's light is watched for drift.
    bool fresh = false;  ///< The plates or the light have changed: do not compare with the last calibration.

    /// Marks on the white stay where they are when it is turned, so they belong to the optics.
    bool accept_marks = false;

    int frames = 8;  ///< Averaged for each band of a head's white and dark plates.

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
    std::string certificate{};  ///< The path of its HTML page.
    std::string serial{};
    double time = 0;  ///< In seconds since 1970, as is `expires`.
    double expires = 0;
    double temperature_celsius = 0;
    std::string reference_basis{};  ///< "relative" or "certified".
    std::size_t invalid = 0;        ///< Pixels over all bands, or points, that can give no reflectance.
    std::size_t mended = 0;         ///< Defective pixels, which take the value of their neighbours.
    double mm_per_pixel = 0;
    double residual_px = 0;  ///< The RMS error of dots that were left out of the geometric fit.
    std::map<std::string, double> figures{};  ///< What its history follows.
};

enum class CalibrationState {
    missing,  ///< None was made with the settings that the instrument has now.
    valid,
    due,      ///< Still valid, but in the last eighth of its time or the last fifth of its temperature range.
    expired,  ///< By time or by temperature.
};

struct CalibrationStatus {
    CalibrationState state = CalibrationState::missing;
    std::string reason{};                             ///< With its remedy. Empty if it is `valid`.
    CalibrationInfo calibration = CalibrationInfo();  ///< Unless it is `missing`.
};

/// Strobe times that suit a kind of sample.
struct LightSetup {
    std::string name{};
    Axis axis = Axis();
    std::vector<double> pulses_us{};
    std::vector<double> gains{};  ///< Each band's light, against that for the white plate.
    std::vector<double>
        fill{};  ///< The share of the sensor's range that the sample's brightest pixels reached.
};

}  // namespace albedo
