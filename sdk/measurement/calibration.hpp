// A finished calibration, which never changes.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "albedo/calibration.hpp"
#include "albedo/geometry_fit.hpp"
#include "calibration/defects.hpp"
#include "calibration/scan_references.hpp"
#include "calibration/spectrum_references.hpp"
#include "calibration/strobe_response.hpp"
#include "calibration/warp.hpp"
#include "drivers/device.hpp"
#include "imaging/image.hpp"

namespace albedo {

struct BandCalibration {
    drivers::Strobe strobe;
    double unlit_level = 0;  ///< A frame's mean with the LEDs off.
    double least_light = 0;  ///< A lit frame has at least so much more.
    calibration::FlatField<std::uint16_t> flat_field;
    calibration::Warp warp;
    calibration::StrobeResponse response;
};

struct HeadCalibration {
    int width = 0;
    int height = 0;
    Axis axis;
    std::vector<BandCalibration> bands;
    calibration::Offsets offsets = calibration::Offsets();
    calibration::DefectMap defects = calibration::DefectMap();
    double unlit_per_us = 0;               ///< How `unlit_level` rises with the exposure.
    GeometryFit geometry = GeometryFit();  ///< For the certificate; it is not stored.
};

/// What must be the same for a calibration to fit, by the name that users are told.
using Settings = std::map<std::string, std::string>;

using Figures = std::map<std::string, double>;

/// Says how `now` differs from what was calibrated, or nothing.
std::string first_difference(Settings calibrated, const Settings& now);

struct Calibration {
    using References =
        std::variant<HeadCalibration, calibration::ScanCorrection, calibration::SpectrumReferences>;

    CalibrationInfo info;
    Settings settings;
    double tolerance_kelvin = 0;
    References references;
    CalibrationOptions options =
        CalibrationOptions();  ///< For its renewal. Tiles and standards are not stored.
    double axis_scale = 1;

    const HeadCalibration* head() const { return std::get_if<HeadCalibration>(&references); }
    const calibration::ScanCorrection* interferometer() const {
        return std::get_if<calibration::ScanCorrection>(&references);
    }
    const calibration::SpectrumReferences* spectra() const {
        return std::get_if<calibration::SpectrumReferences>(&references);
    }

    Axis axis() const {
        return head() ? head()->axis : spectra() ? spectra()->axis : interferometer()->references().axis();
    }

    // Of a spectrometer.
    calibration::Reflectance reflectance(const calibration::Scans& scans) const;
    std::vector<double> white_spectrum() const {
        return spectra() ? spectra()->white : interferometer()->white();
    }

    CalibrationStatus status(double temperature_celsius) const;

    /// Throws `calibration` if it has expired, or the temperature has moved too far.
    void check_valid(double temperature_celsius) const;
};

/// A tray's counts, band after band and then the last band's repeat, seen as undistorted reflectance.
imaging::Image calibrated_image(std::shared_ptr<const Calibration> calibration,
                                std::shared_ptr<const std::uint16_t> counts);

}  // namespace albedo
