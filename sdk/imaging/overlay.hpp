// Pictures of what was found, each above a legend.
#pragma once

#include <string>
#include <vector>

#include "albedo/seed.hpp"
#include "core/picture.hpp"
#include "imaging/image.hpp"
#include "imaging/seeds.hpp"

namespace albedo::imaging {

/// The image with each seed numbered and outlined by its label. Invalid pixels are magenta.
Picture draw_overlay(const Image& image, const std::vector<Seed>& seeds, const LeftOut& left_out,
                     const std::string& caption);

/// `classes` has one band, and holds indices into `names` and `counts`.
Picture draw_class_map(const Cube& classes, const std::vector<std::string>& names,
                       const std::vector<std::size_t>& counts);

}  // namespace albedo::imaging
