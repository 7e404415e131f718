#pragma once

#include <memory>

#include "core/files.hpp"
#include "sdk/measurement/calibration.hpp"

namespace albedo::storage {

void write_calibration(const Calibration& calibration, const Path& path);

/// All but the references, which are large.
Calibration read_calibration_summary(const Path& path);

std::shared_ptr<const Calibration> read_calibration(const Path& path);

}  // namespace albedo::storage
