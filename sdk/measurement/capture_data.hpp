#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "albedo/capture.hpp"
#include "sdk/measurement/calibration.hpp"

namespace albedo {

struct CaptureData {
    CaptureInfo info;
    std::shared_ptr<const Calibration> calibration;  ///< Null for a cube from a file.

    std::shared_ptr<const std::uint16_t> counts;      ///< A tray's raw data.
    std::shared_ptr<const calibration::Scans> scans;  ///< A kernel's.
    std::optional<imaging::Image> image;

    std::vector<Seed> seeds;
    Table table;

    /// Takes the seeds of a region of the image.
    void find_seeds(Region region);
};

}  // namespace albedo
