#pragma once

#include "albedo/view.hpp"
#include "imaging/image.hpp"

namespace albedo {

Snapshot snapshot_of(const imaging::Image& image, const SnapshotOptions& options);

}  // namespace albedo
