// A spectrometer's white and dark references, and the reflectance that they give a kernel's scans.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "albedo/axis.hpp"
#include "calibration/averaging.hpp"
#include "calibration/interferogram.hpp"

namespace albedo::calibration {

struct ScanFormat {
    std::size_t points = 0;
    double path_step_cm = 0;
    double lowest_per_cm = 0;
    double highest_per_cm = 0;
    double full_scale = 0;
    int directions = 1;
    bool double_sided = true;
};

/// The scans of one kernel or reference, as measured.
struct Scans {
    std::vector<double> counts;  ///< Scan after scan.
    std::vector<std::uint8_t> directions;
    Axis axis = Axis();  ///< Of spectra; interferograms have none.
};

struct TransformChoice {
    Window window = Window::norton_beer_medium;
    Phase phase = Phase::mertz;
    std::size_t zero_filling = 1;
};

/// All that is stored. Each vector but the last has an entry for each scan direction.
struct ScanReferences {
    ScanFormat format;
    Transform transform;
    std::vector<std::vector<double>> dark;
    std::vector<std::vector<double>> white;  ///< Aligned, averaged, and less the dark.
    std::vector<double> white_noise;
    std::vector<double> white_reflectance;  ///< On `axis()`.

    /// The transform's bins within the valid range.
    Axis axis() const;
};

/// A dark scan has no burst to align, so this is a plain mean. Throws `calibration` if light came in.
std::vector<std::vector<double>> average_dark(const ScanFormat& format, const Scans& scans);

/// Throws `calibration` if the white is saturated or shows no light.
void check_white(const ScanFormat& format, const Scans& scans);

/// Throws `capture` if over a quarter of the scans are spoiled, which shows only once the dark is subtracted.
ScanReferences average_white(const ScanFormat& format, std::vector<std::vector<double>> dark,
                             const Scans& scans, TransformChoice choice);

struct Reflectance {
    std::vector<double> values;  ///< NaN where the white is under three standard errors.
    std::size_t rejected_scans = 0;
};

class ScanCorrection {
public:
    explicit ScanCorrection(ScanReferences references);

    const ScanReferences& references() const { return references_; }

    /// Its single-beam spectrum. NaN where it is too weak to give a reflectance.
    std::vector<double> white() const;

    /// The dark is subtracted from the interferograms, before any magnitude is taken: the magnitude of a dark
    /// is rectified noise. Throws `capture` if over a quarter of the scans are saturated or spoiled.
    Reflectance operator()(const Scans& scans) const;

private:
    struct Direction {
        ScanAverager average;
        std::size_t burst;
        std::vector<double> white;
    };

    std::vector<double> beam(std::span<const double> scan, std::size_t burst) const;

    ScanReferences references_;
    std::vector<Direction> directions_;
};

}  // namespace albedo::calibration
