#include "imaging/image.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/cube_memory.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"

namespace albedo::imaging {

std::vector<float> Image::read(std::size_t band, Region region) const {
    std::vector<float> values(region.pixels());
    fill(band, region, values);
    return values;
}

void Image::check(Region region) const {
    if (region.x < 0 || region.y < 0 || region.width < 1 || region.height < 1 ||
        region.width > info.width - region.x || region.height > info.height - region.y)
        fail(ErrorCode::usage, "the region {},{},{},{} does not lie within the {} x {} pixels of the image",
             region.x, region.y, region.width, region.height, info.width, info.height);
}

Cube Image::cube() const {
    Cube result(info, cube_memory(info));
    const std::vector<Region> pieces = strips(frame(), (info.height + 1) / 2);
    parallel_for(bands() * pieces.size(), [&](std::size_t index) {
        const std::size_t band = index / pieces.size();
        const Region piece = pieces[index % pieces.size()];
        fill(band, piece,
             result.band(band).subspan(static_cast<std::size_t>(piece.y) * info.width, piece.pixels()));
    });
    return result;
}

bool Image::is_photo() const {
    return bands() == 3 && info.axis.unit == AxisUnit::index && std::isfinite(info.saturation);
}

Region Image::widened(Region box, int margin) const {
    const int left = std::max(box.x - margin, 0);
    const int top = std::max(box.y - margin, 0);
    return {left, top, std::min(box.x + box.width + margin, info.width) - left,
            std::min(box.y + box.height + margin, info.height) - top};
}

Image image_of(const Cube& cube) {
    const auto valid_below = [&](float limit) {
        return [cube, limit](std::size_t band, Region region, std::span<float> out) {
            for (std::size_t row = 0; row < static_cast<std::size_t>(region.height); ++row)
                std::ranges::transform(
                    cube.band(band).subspan((region.y + row) * cube.info().width + region.x, region.width),
                    &out[row * region.width], [=](float value) {
                        return value < limit ? value : std::numeric_limits<float>::quiet_NaN();
                    });
        };
    };
    return {cube.info(), valid_below(static_cast<float>(cube.info().saturation)), false,
            valid_below(std::numeric_limits<float>::infinity())};
}

std::vector<Region> strips(Region region, int rows) {
    std::vector<Region> pieces;
    for (int done = 0; done < region.height; done += rows)
        pieces.push_back({region.x, region.y + done, region.width, std::min(rows, region.height - done)});
    return pieces;
}

}  // namespace albedo::imaging
