// What differs between a head and a spectrometer. Procedures and streams are written once, above this.
#pragma once

#include <memory>
#include <vector>

#include "sdk/acquisition/referencing.hpp"
#include "sdk/measurement/capture_data.hpp"

namespace albedo::acquisition {

class Technique {
public:
    virtual ~Technique() = default;

    virtual Settings settings() const = 0;

    /// Throws `usage` for options that do not suit the instrument.
    virtual std::unique_ptr<Referencing> begin(const CalibrationOptions& options, Precedent last) const = 0;

    /// Fills in the raw data and the trigger of a capture that has its calibration. Does only as much with
    /// the data as it takes to know that the sample need not be measured again.
    virtual void acquire(Rig& rig, const Start& start, int scans, CaptureData& capture) const = 0;

    /// Whether two captures show the same sample.
    virtual bool alike(const std::vector<Seed>& before, const std::vector<Seed>& now) const = 0;
};

std::unique_ptr<Technique> head_technique(drivers::Device& device);
std::unique_ptr<Technique> spectrometer_technique(drivers::Device& device);

// Shared by the two kinds of spectrometer.
std::unique_ptr<Referencing> scan_referencing(const drivers::Description& description,
                                              const drivers::Optics& optics,
                                              const CalibrationOptions& options, Precedent last);
std::unique_ptr<Referencing> spectrum_referencing(const drivers::Optics& optics,
                                                  const CalibrationOptions& options, Precedent last);
calibration::Scans reference_scans(Rig& rig, const CalibrationOptions& options,
                                   const std::stop_token& cancel);

/// An interrupted dark step may have left it off.
void light_lamp(Rig& rig);

/// Throws `calibration` if `check` does, if the light drifts, or if the white is unlike the last one.
calibration::Scans white_scans(Rig& rig, const CalibrationOptions& options, const Precedent& last,
                               const std::function<void(const calibration::Scans&)>& check,
                               const std::stop_token& cancel);

Calibration spectrometer_calibration(Calibration::References references);

}  // namespace albedo::acquisition
