// Every calibration of every instrument, under $ALBEDO_HOME.
#pragma once

#include <string>

#include "sdk/measurement/calibration.hpp"

namespace albedo::storage {

/// Adds it to its instrument's history, and fills in its path.
void store_calibration(Calibration& calibration);

/// The summary of the latest one with these settings. Throws `calibration`, naming a differing one, if there
/// is none.
Calibration find_calibration(const std::string& serial, const Settings& settings);

}  // namespace albedo::storage
