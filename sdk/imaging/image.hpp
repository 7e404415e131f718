#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "albedo/cube.hpp"

namespace albedo::imaging {

/// A cube whose values may be computed only when they are asked for.
struct Image {
    CubeInfo info;

    /// Fills the span with a region of a band, row after row. May be called from many threads at once.
    using Fill = std::function<void(std::size_t, Region, std::span<float>)>;
    Fill fill;

    /// The last band was taken first, and once more at the end. That frame counts as one band further.
    bool has_repeat = false;

    /// Like `fill`, but saturated counts keep their value. Empty where that is not known.
    Fill fill_unclipped{};

    Region frame() const { return {0, 0, info.width, info.height}; }
    std::size_t bands() const { return info.axis.size(); }
    std::vector<float> read(std::size_t band, Region region) const;

    /// The size of a pixel in the unit of sizes: mm, or pixels where the scale is not known.
    double scale() const { return info.mm_per_pixel > 0 ? info.mm_per_pixel : 1; }

    /// Three bands of counts without wavelengths are taken for sRGB.
    bool is_photo() const;

    /// For finding and showing things, never for measuring them: a white background may well be saturated.
    Image unclipped() const { return {info, fill_unclipped ? fill_unclipped : fill}; }

    /// The box with a margin all round, as far as the frame allows.
    Region widened(Region box, int margin) const;

    /// Throws unless the region has pixels, and all of them lie in the frame.
    void check(Region region) const;

    /// Computes every value.
    Cube cube() const;
};

/// Saturated counts read as NaN.
Image image_of(const Cube& cube);

/// Cuts a region into pieces of at most `rows`, for threads to share.
std::vector<Region> strips(Region region, int rows);

}  // namespace albedo::imaging
