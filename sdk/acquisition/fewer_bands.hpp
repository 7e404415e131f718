#pragma once

#include <memory>

#include "albedo/model.hpp"
#include "sdk/measurement/calibration.hpp"

namespace albedo::acquisition {

/// A head's calibration for only the bands that the model reads and the longest, in which seeds show best. It
/// is the same one if the model needs all, or interpolates between them.
std::shared_ptr<const Calibration> with_bands_for(std::shared_ptr<const Calibration> calibration,
                                                  const ModelInfo& model);

}  // namespace albedo::acquisition
