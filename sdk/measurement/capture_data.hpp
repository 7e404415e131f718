#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <vector>

#include "albedo/capture.hpp"
#include "imaging/seeds.hpp"
#include "sdk/measurement/calibration.hpp"

namespace albedo {

struct CaptureData {
    CaptureInfo info;
    std::shared_ptr<const Calibration> calibration;  ///< Null for a cube from a file.

    std::shared_ptr<const std::uint16_t> counts;      ///< A tray's raw data.
    std::shared_ptr<const calibration::Scans> scans;  ///< A kernel's.
    std::optional<imaging::Image> image;

    /// Of a tray that has just come: its seeds, but for the check on motion, which needs the last frame.
    std::shared_ptr<std::future<imaging::FoundSeeds>> search{};

    std::vector<Seed> seeds;
    imaging::LeftOut left_out = imaging::LeftOut();  ///< A run does not store it.
    Table table;

    /// Throws for a kernel.
    const imaging::Image& view() const;

    void take(imaging::FoundSeeds found);
};

}  // namespace albedo
