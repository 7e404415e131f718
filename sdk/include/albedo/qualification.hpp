#pragma once

#include <string>
#include <vector>

#include "albedo/calibration.hpp"
#include "albedo/checks.hpp"

namespace albedo {

struct QualificationOptions {
    /// For the references that it takes first. They are not stored.
    CalibrationOptions calibration = CalibrationOptions();

    std::string profile{};  ///< A TOML file, whose entries replace those of `default_profile`.
    bool correct_axis =
        false;  ///< Keeps the measured scale of a spectrometer's axis for its next calibrations.
};

std::string default_profile();

struct TestResult {
    std::string name{};  ///< As in the profile. It ends with the unit.
    CheckStatus status = CheckStatus::skipped;
    double value = 0;  ///< NaN if there is none, as is a limit that is not set.
    double min = 0;
    double max = 0;
    std::string detail{};
};

struct Qualification {
    std::string id{};
    std::string serial{};
    double time = 0;
    bool passed = false;  ///< No test failed. Some may have been skipped for want of a standard.
    std::vector<TestResult> tests{};
    std::string certificate{};  ///< The path of its HTML page.
};

}  // namespace albedo
