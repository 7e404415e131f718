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

/// Whether a rig's bands were verified with these settings, and have not failed since.
bool is_commissioned(const std::string& serial, const Settings& settings);
void set_commissioned(const std::string& serial, const Settings& settings, bool passed);

}  // namespace albedo::storage
