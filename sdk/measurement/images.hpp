#pragma once

#include <algorithm>
#include <array>

#include "core/files.hpp"
#include "core/text.hpp"

namespace albedo {

/// Whether its name is that of a photo or a cube. ENVI's header stands for its data.
inline bool is_image_file(const Path& path) {
    constexpr std::array extensions{".jpg", ".jpeg", ".png", ".tif", ".tiff", ".hdr", ".hips"};
    return std::ranges::contains(extensions, lower(path.extension().string()));
}

}  // namespace albedo
