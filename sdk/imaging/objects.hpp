#pragma once

#include <vector>

#include "albedo/seed.hpp"
#include "imaging/blob.hpp"
#include "imaging/image.hpp"
#include "imaging/pixels.hpp"

namespace albedo::imaging {

/// Something that lies on the background: a seed, or dust, or a colour card.
struct Object {
    Seed seed = Seed();        ///< With its outline, sizes and shape.
    Pixels inside = Pixels();  ///< Those that give its spectrum.
    Blob blob = Blob();
    bool cut = false;  ///< By the border of the region or the sheet, or by invalid pixels that reach it.
};

/// `sheet` is as for `Background`.
std::vector<Object> find_objects(const Image& image, Region region, const cv::Mat1b& sheet = {});

}  // namespace albedo::imaging
