#include "formats/photos.hpp"

#include <memory>
#include <numeric>

#include <png.h>
#include <turbojpeg.h>

#include "core/fail.hpp"

namespace albedo::formats {
namespace {

constexpr double most_values = 1 << 29;

template <class Sample>
Cube finish_png(png_image& image) {
    const std::size_t colours = PNG_IMAGE_PIXEL_CHANNELS(image.format);
    Cube cube = blank_photo(image.width, image.height, colours);
    std::vector<Sample> samples(cube.values().size());
    if (png_image_finish_read(&image, nullptr, samples.data(), 0, nullptr) == 0)
        fail(ErrorCode::format, "the PNG image is damaged ({})", image.message);
    deal_out<Sample>(samples, colours, cube);
    return cube;
}

}  // namespace

Cube blank_photo(std::size_t width, std::size_t height, std::size_t bands) {
    const double values =
        static_cast<double>(width) * static_cast<double>(height) * static_cast<double>(bands);
    if (!(values >= 1 && values <= most_values))
        fail(ErrorCode::format, "it claims {} x {} pixels in {} bands, and 1 to {:.0f} values are read",
             width, height, bands, most_values);
    Axis axis{AxisUnit::index, std::vector<double>(bands)};
    std::iota(axis.values.begin(), axis.values.end(), 1);
    return Cube(CubeInfo{static_cast<int>(width), static_cast<int>(height), axis, Quantity::counts});
}

Cube read_jpeg(const Path& path) {
    const std::string file = read_file(path);
    const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
    const std::unique_ptr<void, int (*)(void*)> decoder(tjInitDecompress(), tjDestroy);
    const auto check = [&](int result) {
        if (result != 0)
            fail(ErrorCode::format, "it is no whole JPEG image ({})", tjGetErrorStr2(decoder.get()));
    };
    int width = 0;
    int height = 0;
    int subsampling = 0;
    int space = 0;
    check(tjDecompressHeader3(decoder.get(), bytes, file.size(), &width, &height, &subsampling, &space));
    Cube cube = blank_photo(width, height, space == TJCS_GRAY ? 1 : 3);
    std::vector<unsigned char> samples(cube.values().size());
    check(tjDecompress2(decoder.get(), bytes, file.size(), samples.data(), width, 0, height,
                        space == TJCS_GRAY ? TJPF_GRAY : TJPF_RGB, TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS));
    deal_out<unsigned char>(samples, cube.bands(), cube);
    return cube;
}

Cube read_png(const Path& path) {
    const std::string file = read_file(path);
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    const std::unique_ptr<png_image, void (*)(png_image*)> owner(&image, png_image_free);
    if (png_image_begin_read_from_memory(&image, file.data(), file.size()) == 0)
        fail(ErrorCode::format, "it is no PNG image ({})", image.message);
    image.format &= PNG_FORMAT_FLAG_COLOR | PNG_FORMAT_FLAG_LINEAR;
    return (image.format & PNG_FORMAT_FLAG_LINEAR) != 0 ? finish_png<png_uint_16>(image)
                                                        : finish_png<png_byte>(image);
}

}  // namespace albedo::formats
