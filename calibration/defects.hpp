// What is wrong with single pixels of a sensor, and with the surface of a plate.
#pragma once

#include <cstddef>
#include <vector>

#include "albedo/seed.hpp"
#include "calibration/plane.hpp"

namespace albedo::calibration {

struct DefectMap {
    int width = 0;
    int height = 0;
    std::vector<std::size_t> pixels;  ///< Rising.

    /// Gives each the mean of its sound neighbours, or `invalid` if there are none or one has that much. With
    /// the references mended alike, the reflectance is that of the neighbours.
    template <class Sample>
    void mend(std::span<Sample> frame, Sample invalid) const;
};

/// Those that give under half or over one and a half times their neighbours' signal, and those that stand out
/// by 2% of the range after a long exposure without light.
DefectMap find_defects(Plane white_signal, std::span<const float> unlit, double saturation);

struct Blemishes {
    std::size_t count = 0;
    Point largest;
    bool is_scratch = false;  ///< The largest is long and thin.
};

/// Marks on a plain plate that differ by 5% from their surroundings. Single pixels and gentle shading are
/// none.
Blemishes find_blemishes(Plane white_signal);

}  // namespace albedo::calibration
