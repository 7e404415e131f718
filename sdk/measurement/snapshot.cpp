#include "sdk/measurement/snapshot.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "formats/jpeg.hpp"
#include "imaging/colour.hpp"

namespace albedo {
namespace {

using imaging::Image;

Image only_band(Image image, std::size_t band) {
    image.info.axis.values = {image.info.axis.values[band]};
    image.fill = [fill = image.fill, band](std::size_t, Region region, std::span<float> out) {
        fill(band, region, out);
    };
    return image;
}

/// Each pixel is the mean of a square of that side.
Image reduced(Image image, int side) {
    if (side == 1) return image;
    image.info.width /= side;
    image.info.height /= side;
    image.fill = [fill = image.fill, side](std::size_t band, Region region, std::span<float> out) {
        const Region whole{region.x * side, region.y * side, region.width * side, region.height * side};
        thread_local std::vector<float> values;
        values.resize(whole.pixels());
        fill(band, whole, values);
        const float share = 1 / static_cast<float>(side * side);
        for (std::ptrdiff_t y = 0; y < region.height; ++y) {
            float* sums = &values[y * side * whole.width];
            for (std::ptrdiff_t row = 1; row < side; ++row)
                std::transform(sums, sums + whole.width, sums + row * whole.width, sums, std::plus());
            const std::span line = out.subspan(y * region.width, region.width);
            std::ranges::fill(line, 0.0F);
            for (int column = 0; column < side; ++column)
                for (std::size_t x = 0; x < line.size(); ++x) line[x] += share * sums[x * side + column];
        }
    };
    return image;
}

}  // namespace

Snapshot snapshot_of(const Image& image, const SnapshotOptions& options) {
    if (options.band < -1 || options.band >= std::ssize(image.info.axis))
        fail(ErrorCode::usage, "the bands are counted from 0 to {}, so there is no band {}",
             image.bands() - 1, options.band);
    if (options.side < 1) fail(ErrorCode::usage, "a picture cannot have a side of {}", options.side);
    const auto [shorter, longer] = std::minmax(image.info.width, image.info.height);
    const Image shown =
        reduced(options.band < 0 ? image.unclipped() : only_band(image.unclipped(), options.band),
                std::min((longer - 1) / options.side + 1, shorter));
    const imaging::Observer observer(shown);
    return {shown.info.width, shown.info.height, observer.sees_hues(),
            formats::jpeg_bytes(observer.picture(shown.frame()))};
}

}  // namespace albedo
