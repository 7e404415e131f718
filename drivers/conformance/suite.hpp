#pragma once

#include <memory>
#include <vector>

#include "albedo/checks.hpp"
#include "albedo/progress.hpp"
#include "drivers/device.hpp"

namespace albedo::drivers::conformance {

/// Runs every check. The device presents its own white if it has one; otherwise the white must be in view.
std::vector<CheckResult> run_suite(std::unique_ptr<Device> device, const Progress& progress = {});

}  // namespace albedo::drivers::conformance
