// One HDF5 file of a run: some consecutive captures, each with its raw counts and its seeds.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "formats/hdf5.hpp"
#include "sdk/measurement/capture_data.hpp"

namespace albedo::storage {

void write_segment(std::span<const Capture> captures, const Path& path);

class Segment {
public:
    explicit Segment(const Path& path);

    std::size_t first() const { return first_; }
    std::size_t end() const { return end_; }

    CaptureInfo info(std::size_t number) const;
    std::size_t seed_count(std::size_t number) const;
    bool has_image(std::size_t number) const;
    Table table(std::size_t number) const;
    CaptureData capture(std::size_t number, std::shared_ptr<const Calibration> calibration) const;

private:
    formats::Hdf5Node entry(std::size_t number) const;

    formats::Hdf5Node root_;
    std::size_t first_;
    std::size_t end_;
};

}  // namespace albedo::storage
