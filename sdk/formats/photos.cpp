#include "formats/photos.hpp"

#include <memory>
#include <numeric>

#include <png.h>
#include <turbojpeg.h>

#include "core/fail.hpp"
#include "formats/saturation.hpp"

namespace albedo::formats {
namespace {

constexpr double most_values = 1 << 29;

/// libpng's simple interface would change the values to suit a gamma that the file states.
class PngReader {
public:
    explicit PngReader(std::string_view bytes) : rest_(bytes) {
        png_set_read_fn(png_, &rest_, [](png_struct* png, png_byte* to, std::size_t count) {
            auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
            if (rest.copy(reinterpret_cast<char*>(to), count) < count) png_error(png, "it is cut short");
            rest.remove_prefix(count);
        });
    }

    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Cube read() {
        png_read_info(png_, info_);
        png_set_expand(png_);
        png_set_strip_alpha(png_);
        png_set_swap(png_);
        png_set_interlace_handling(png_);
        png_read_update_info(png_, info_);
        return png_get_bit_depth(png_, info_) == 16 ? read_as<std::uint16_t>() : read_as<std::uint8_t>();
    }

private:
    template <class Sample>
    Cube read_as() {
        const Cube cube = blank_photo(png_get_image_width(png_, info_), png_get_image_height(png_, info_),
                                      png_get_channels(png_, info_));
        std::vector<Sample> samples(cube.values().size());
        std::vector<png_byte*> rows(cube.info().height);
        for (std::size_t row = 0; row < rows.size(); ++row)
            rows[row] = reinterpret_cast<png_byte*>(&samples[row * cube.info().width * cube.bands()]);
        png_read_image(png_, rows.data());
        deal_out<Sample>(samples, cube.bands(), cube);
        return with_saturation<Sample>(cube);
    }

    static void refuse(png_struct* /*png*/, const char* reason) {
        fail(ErrorCode::format, "it is no whole PNG image ({})", reason);
    }

    std::string_view rest_;
    png_struct* png_ =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, refuse, [](png_struct*, const char*) {});
    png_info* info_ = png_create_info_struct(png_);
};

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
    return with_saturation<unsigned char>(cube);
}

Cube read_png(const Path& path) {
    return PngReader(read_file(path)).read();
}

}  // namespace albedo::formats
