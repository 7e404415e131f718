// All that is kept of every instrument, under $ALBEDO_HOME.
#pragma once

#include <optional>
#include <string>

#include "albedo/history.hpp"
#include "albedo/qualification.hpp"
#include "core/files.hpp"
#include "sdk/measurement/calibration.hpp"

namespace albedo::storage {

/// Each adds it and its HTML page to its instrument's history, and fills in their paths.
void store_calibration(Calibration& calibration, const std::string& page);
void store_qualification(Qualification& qualification, const std::string& page);

/// The summary of the latest one with these settings. Throws `calibration`, naming a differing one, if there
/// is none.
Calibration find_calibration(const std::string& serial, const Settings& settings);

/// Of every instrument if `serial` is empty.
std::vector<HistoryEntry> stored_records(const std::string& serial);

/// What a spectrometer's axis is to be multiplied by.
double axis_scale(const std::string& serial);
void set_axis_scale(const std::string& serial, double scale);

/// Throws if the name cannot be one.
Path light_setup_path(const std::string& serial, const std::string& name);
void store_light_setup(const std::string& serial, const LightSetup& setup, bool overwrite);
LightSetup find_light_setup(const std::string& serial, const std::string& name);
std::vector<LightSetup> light_setups(const std::string& serial);

/// Whether a rig's bands were verified with these settings, and have not failed since.
bool is_commissioned(const std::string& serial, const Settings& settings);
void set_commissioned(const std::string& serial, const Settings& settings, bool passed);

}  // namespace albedo::storage
