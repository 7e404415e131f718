// One frame or scan, for the operator to look at.
#pragma once

#include "albedo/view.hpp"
#include "calibration/plane.hpp"
#include "sdk/acquisition/rig.hpp"

namespace albedo::acquisition {

/// A head strobes as for the white plate. With -1 it takes its middle band.
LiveView live_view(Rig& rig, int band, const std::stop_token& cancel);

/// As in `LiveView`, of shares of the sensor's range.
double sharpness(calibration::Plane image);

}  // namespace albedo::acquisition
