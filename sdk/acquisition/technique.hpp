// What differs between a head and a spectrometer. Procedures and streams are written once, above this.
#pragma once

#include <memory>
#include <vector>

#include "sdk/acquisition/rig.hpp"
#include "sdk/measurement/capture_data.hpp"

namespace albedo::acquisition {

/// Gathers the references of one calibration.
class Referencing {
public:
    virtual ~Referencing() = default;

    /// In order.
    virtual std::vector<Prompt> prompts() const = 0;

    /// Throws `calibration` if what it sees cannot be that reference, and may then be called again.
    virtual void measure(Reference reference, Rig& rig, const std::stop_token& cancel) = 0;

    /// Gives up the references, with `expires` as the seconds that they are good for.
    virtual Calibration finish() = 0;
};

class Technique {
public:
    virtual ~Technique() = default;

    virtual Settings settings() const = 0;

    /// Throws `usage` for options that do not suit the instrument.
    virtual std::unique_ptr<Referencing> begin(const CalibrationOptions& options) const = 0;

    /// Fills in the raw data and the trigger of a capture that has its calibration. Does only as much with
    /// the data as it takes to know that the sample need not be measured again.
    virtual void acquire(Rig& rig, const Start& start, int scans, CaptureData& capture) const = 0;

    /// Whether two captures show the same sample.
    virtual bool alike(const std::vector<Seed>& before, const std::vector<Seed>& now) const = 0;
};

std::unique_ptr<Technique> head_technique(drivers::Device& device);
std::unique_ptr<Technique> spectrometer_technique(drivers::Device& device);

// Shared by the two kinds of spectrometer.
std::unique_ptr<Referencing> spectrum_referencing(const drivers::Optics& optics,
                                                  const CalibrationOptions& options);
calibration::Scans reference_scans(Rig& rig, const CalibrationOptions& options,
                                   const std::stop_token& cancel);
Calibration spectrometer_calibration(Calibration::References references, std::size_t invalid);

/// `instruction` is for the operator, who is not needed if the step is `automatic`.
Prompt prompt_for(Reference reference, bool automatic, const std::string& instruction);

bool has_own(const drivers::Description& description, Reference reference);

/// Brings the instrument's own reference into view, or else clears the view for the operator's.
void present(Rig& rig, Reference reference, const std::stop_token& cancel);

}  // namespace albedo::acquisition
