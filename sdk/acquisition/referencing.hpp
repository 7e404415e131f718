// What the calibrations of all instruments share.
#pragma once

#include <memory>
#include <vector>

#include "albedo/procedure.hpp"
#include "sdk/acquisition/rig.hpp"
#include "sdk/measurement/calibration.hpp"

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

/// The calibration that a new one is compared with.
struct Precedent {
    std::shared_ptr<const Calibration>
        calibration;      ///< Null if there is none. A head's may be only the summary.
    bool renews = false;  ///< It is whole, and its geometry may be kept.
};

/// `instruction` is for the operator, who is not needed if the step is `automatic`.
Prompt prompt_for(Reference reference, bool automatic, const std::string& instruction);

bool has_own(const drivers::Description& description, Reference reference);

/// Brings the instrument's own reference into view, or else clears the view for the operator's.
void present(Rig& rig, Reference reference, const std::stop_token& cancel);

/// Throws `calibration` unless a white of `ratio` times the last one can be the same plate in the same light.
void check_like_last(double ratio);

/// Compares the brightness of a few frames or scans before the white is taken with that of a few after it.
class WarmUpWatch {
public:
    /// Waits, so that a slow drift has time to show.
    WarmUpWatch(Rig& rig, const CalibrationOptions& options, std::vector<double> before,
                const std::stop_token& cancel);

    /// Throws `calibration` if the light or the temperature has moved.
    void check(const std::vector<double>& after) const;

private:
    double temperature_celsius() const;

    Rig& rig_;
    std::stop_token cancel_;
    std::vector<double> before_;
    double celsius_before_;
};

}  // namespace albedo::acquisition
