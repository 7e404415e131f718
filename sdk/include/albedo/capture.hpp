#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "albedo/cube.hpp"
#include "albedo/model.hpp"
#include "albedo/seed.hpp"
#include "albedo/table.hpp"
#include "albedo/view.hpp"

namespace albedo {

struct CaptureInfo {
    std::size_t number = 1;   ///< Within its run or stream.
    std::size_t trigger = 0;  ///< The device's own count.
    double time = 0;          ///< When its last frame or scan came, in seconds since 1970.
    std::string calibration{};
    bool simulated = false;

    bool empty = false;                ///< No seed was found, or a spectrometer saw under 2% reflectance.
    bool unchanged = false;            ///< It looks like the capture before it.
    std::size_t edge_objects = 0;      ///< Cut by the border, and so not measured.
    std::size_t rejected_objects = 0;  ///< Dust, and what else has no seed's size or shape.
    std::size_t missed_triggers = 0;   ///< Hardware triggers since the capture before it that gave none.
    std::size_t retries = 0;
    std::size_t reopenings =
        0;  ///< How often the device was lost and found again since the capture before it.
    std::size_t rejected_scans = 0;
};

struct CaptureData;

/// One tray or one kernel, with its seeds. Immutable. A tray holds its raw counts, so keep only those you
/// need.
class Capture {
public:
    /// Finds the seeds in a cube or a photo.
    static Capture of(const Cube& cube, const SeedOptions& options = {});

    /// A cube with no seeds as yet. A scale above 0 replaces the cube's own.
    static Capture holding(const Cube& cube, double mm_per_pixel = 0);

    const CaptureInfo& info() const;

    /// In reading order. A head gives reflectance, and a spectrometer absorbance.
    const std::vector<Seed>& seeds() const;

    /// A row for each seed, with the user's fields and the conditions of the measurement.
    const Table& table() const;

    /// With each seed labelled by the model.
    Capture classified(const Model& model, const PredictOptions& options = {}) const;

    /// About how much memory its raw data take, in bytes.
    std::size_t raw_bytes() const;

    /// A spectrometer's capture has no image, and the calls below refuse it.
    bool has_image() const;

    /// The size, the bands and the scale of the cube, without computing it.
    CubeInfo cube_info() const;

    /// The undistorted reflectance, computed on each call.
    Cube cube() const;

    /// With the seeds found again.
    Capture segmented(const SeedOptions& options = {}) const;

    /// The same, in that region only.
    Capture within(Region region) const;

    /// Each has these areas in place of the seeds. A mask has one for each connected area of one colour other
    /// than black.
    Capture averaged_over(const std::vector<Region>& regions) const;
    Capture averaged_within(const std::vector<std::vector<Point>>& polygons) const;
    Capture masked(const Cube& mask) const;

    /// A quick picture in colour, or of one band.
    Snapshot snapshot(const SnapshotOptions& options = {}) const;

    /// A PNG picture with each seed numbered, and outlined by its label.
    void write_overlay(const std::string& path, bool overwrite = false) const;

    /// A PNG picture in true colour, if the bands cover the visible range; returns whether they do.
    bool write_picture(const std::string& path, bool overwrite = false) const;

    /// Makes the folder, and writes ID.hdr with its data (ENVI) and ID-mask.png for each seed.
    void write_crops(const std::string& folder, bool overwrite = false) const;

#ifndef SWIG
    explicit Capture(CaptureData data);
    const CaptureData& data() const { return *data_; }
#endif

private:
    std::shared_ptr<const CaptureData> data_;
};

using Tray = Capture;

}  // namespace albedo
