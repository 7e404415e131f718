#pragma once

#include <optional>

#include "sdk/acquisition/connection.hpp"

namespace albedo::acquisition {

/// Takes a calibration step by step, for a technician, a qualification or a renewal. Stores nothing.
class Calibrator {
public:
    /// Without `renewed`, it compares what it sees with the last stored calibration.
    Calibrator(const Connection& connection, const CalibrationOptions& options,
               std::shared_ptr<const Calibration> renewed = nullptr);

    const std::vector<Prompt>& prompts() const { return prompts_; }

    /// Does nothing once the last step has passed, so that what follows that can be repeated.
    void measure(std::size_t step, const Connection::Lease& lease);

    /// After the last step.
    Calibration& result() { return result_.value(); }

private:
    const Connection& connection_;
    CalibrationOptions options_;
    std::unique_ptr<Referencing> referencing_;
    std::vector<Prompt> prompts_;

    /// When the white was taken, which is what ages.
    double time_ = 0;
    double temperature_celsius_ = 0;

    std::optional<Calibration> result_;
};

}  // namespace albedo::acquisition
