// The HTML certificates.
#pragma once

#include <string>
#include <vector>

#include "albedo/instrument.hpp"
#include "report/document.hpp"
#include "sdk/measurement/calibration.hpp"

namespace albedo::records {

struct Figure {
    report::Svg plot;
    std::string caption;
};

std::string calibration_page(const Calibration& calibration, const InstrumentInfo& instrument);

/// `references` are those that the qualification took. `correction` says what was done to the axis, if
/// anything.
std::string qualification_page(const Qualification& qualification, const Calibration& references,
                               const InstrumentInfo& instrument, const std::vector<Figure>& figures,
                               const std::string& profile, const std::string& correction);

/// The white's counts above the dark, in coarse cells, row after row.
struct WhiteMap {
    std::vector<double> values;
    int columns;
};

WhiteMap white_map(const HeadCalibration& head, const BandCalibration& band);

}  // namespace albedo::records
