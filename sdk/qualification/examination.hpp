#pragma once

#include "sdk/acquisition/connection.hpp"
#include "sdk/qualification/profile.hpp"
#include "sdk/records/pages.hpp"

namespace albedo::qualification {

struct Findings {
    std::vector<TestResult> tests;
    std::vector<records::Figure> figures;
    double axis_scale = 0;  ///< The whole correction that a spectrometer needs; 0 if it was not measured.
};

/// The measurements of a qualification, which follow the steps of a calibration. Each call may be repeated.
class Examination {
public:
    virtual ~Examination() = default;

    /// The steps after those of the calibration.
    virtual std::vector<Prompt> prompts() const { return {}; }

    /// While the white is still in place.
    virtual void on_white(const Connection::Lease& lease) = 0;
    virtual void on_standard(std::size_t /*index*/, const Connection::Lease& /*lease*/) {}

    /// While the last plate is still in place.
    virtual Findings finish(const Connection::Lease& lease,
                            const std::shared_ptr<const Calibration>& calibration) = 0;
};

std::unique_ptr<Examination> examine_head(const Connection& connection, Profile profile);
std::unique_ptr<Examination> examine_spectrometer(const Connection& connection, Profile profile,
                                                  Certificates certificates);

}  // namespace albedo::qualification
