#pragma once

#include <string>
#include <vector>

#include "albedo/seed.hpp"
#include "core/picture.hpp"
#include "imaging/image.hpp"

namespace albedo::imaging {

/// The image in rough colour, with each seed numbered and outlined by its label, above a legend and
/// `caption`. Invalid pixels are magenta.
Picture draw_overlay(const Image& image, const std::vector<Seed>& seeds, const std::string& caption);

}  // namespace albedo::imaging
