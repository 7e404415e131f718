#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "albedo/axis.hpp"

namespace albedo {

/// A rectangle of pixels, counted from 0 at the top left.
struct Region {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    std::size_t pixels() const { return static_cast<std::size_t>(width) * static_cast<std::size_t>(height); }
};

struct CubeInfo {
    int width = 0;
    int height = 0;
    Axis axis = Axis();  ///< One point per band.
    Quantity quantity = Quantity::unstated;
    double mm_per_pixel = 0;                                      ///< 0 when the scale is not known.
    double saturation = std::numeric_limits<double>::infinity();  ///< Counts from here up are clipped.
};

/// An image per band, as 32-bit floats. NaN marks an invalid value. Copies share their values.
class Cube {
public:
    /// A cube of zeros.
    explicit Cube(const CubeInfo& info);

    const CubeInfo& info() const { return info_; }
    std::size_t bands() const { return info_.axis.size(); }
    Region frame() const { return {0, 0, info_.width, info_.height}; }

    std::vector<double> spectrum(int x, int y) const;
    std::size_t invalid_count() const;

#ifndef SWIG
    /// Shares `values`, which must hold every band.
    Cube(CubeInfo info, std::shared_ptr<float> values);

    /// Band after band, row after row.
    std::span<float> values() const { return {values_.get(), bands() * frame().pixels()}; }
    std::span<float> band(std::size_t index) const {
        return values().subspan(index * frame().pixels(), frame().pixels());
    }

    /// The owner of the values.
    const std::shared_ptr<float>& memory() const { return values_; }
#endif

private:
    CubeInfo info_;
    std::shared_ptr<float> values_;
};

#ifndef SWIG
/// Gives room for so many values.
using CubeMemory = std::function<std::shared_ptr<float>(std::size_t)>;

/// From now on, cubes that are made by this thread's calls lie in the caller's memory. An empty function ends
/// that.
void use_cube_memory(CubeMemory memory);
#endif

}  // namespace albedo
