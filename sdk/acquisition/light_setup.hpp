#pragma once

#include "sdk/acquisition/connection.hpp"

namespace albedo::acquisition {

/// Finds the strobe times at which the sample in view fills the sensor's range.
LightSetup tune_light(const Connection& connection, const Connection::Lease& lease);

/// The same calibration at the setup's strobe times, with an id of its own and no file.
std::shared_ptr<const Calibration> under_light(const Calibration& calibration, const LightSetup& setup,
                                               const Connection::Lease& lease);

}  // namespace albedo::acquisition
