#include "formats/photos.hpp"

#include <future>
#include <memory>

#include <png.h>
#include <turbojpeg.h>

#include "core/buffer_pool.hpp"
#include "core/parallel.hpp"
#include "formats/limits.hpp"

namespace albedo::formats {
namespace {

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

    Piece read_shape() {
        const std::size_t size = rest_.size();
        png_read_info(png_, info_);
        check_claim(static_cast<double>(png_get_rowbytes(png_, info_)) * png_get_image_height(png_, info_),
                    size, limits::deflation);
        png_set_expand(png_);
        png_set_strip_alpha(png_);
        png_set_interlace_handling(png_);
        png_read_update_info(png_, info_);
        return {0, png_get_channels(png_, info_), 0, png_get_image_height(png_, info_),
                png_get_image_width(png_, info_)};
    }

    SampleType type() const {
        return {SampleType::natural, png_get_bit_depth(png_, info_) / 8U, std::endian::big};
    }

    void read_into(char* samples) {
        std::vector<png_byte*> rows(read_shape().lines);
        for (std::size_t row = 0; row < rows.size(); ++row)
            rows[row] = reinterpret_cast<png_byte*>(samples + row * png_get_rowbytes(png_, info_));
        png_read_image(png_, rows.data());
    }

private:
    static void refuse(png_struct* /*png*/, const char* reason) {
        fail(ErrorCode::format, "it is no whole PNG image ({})", reason);
    }

    std::string_view rest_;
    png_struct* png_ =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, refuse, [](png_struct*, const char*) {});
    png_info* info_ = png_create_info_struct(png_);
};

class JpegReader {
public:
    explicit JpegReader(std::string_view bytes)
        : bytes_(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()) {
        int subsampling = 0;
        check(tjDecompressHeader3(decoder_.get(), bytes_.data(), bytes_.size(), &width_, &height_,
                                  &subsampling, &space_));
    }

    Piece shape() const {
        return {0, space_ == TJCS_GRAY ? 1U : 3U, 0, static_cast<std::size_t>(height_),
                static_cast<std::size_t>(width_)};
    }

    void read_into(char* samples) {
        check(tjDecompress2(decoder_.get(), bytes_.data(), bytes_.size(),
                            reinterpret_cast<unsigned char*>(samples), width_, 0, height_,
                            space_ == TJCS_GRAY ? TJPF_GRAY : TJPF_RGB,
                            TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS));
    }

private:
    void check(int result) const {
        if (result != 0)
            fail(ErrorCode::format, "it is no whole JPEG image ({})", tjGetErrorStr2(decoder_.get()));
    }

    std::span<const unsigned char> bytes_;
    std::unique_ptr<void, int (*)(void*)> decoder_{tjInitDecompress(), tjDestroy};
    int width_ = 0;
    int height_ = 0;
    int space_ = 0;
};

template <class Reader>
CubeSource photo(std::string_view bytes, const Piece& all, SampleType type, double expansion) {
    check_image(all.width, all.lines, all.bands, bytes.size(), expansion);
    // Each piece is some of the bands, and they can only be decoded together.
    const auto decoded = std::async(std::launch::deferred, [=] {
                             auto samples = BufferPool(0).take<char>(all.size() * type.size);
                             Reader(bytes).read_into(samples.get());
                             return samples;
                         }).share();
    CubeSource cube{CubeInfo{static_cast<int>(all.width), static_cast<int>(all.lines),
                             numbered_bands(all.bands), Quantity::counts},
                    [=](const Piece& piece, std::span<float> values) {
                        const char* samples = decoded.get().get();
                        parallel_for(all.lines, [&](std::size_t line) {
                            const char* row = samples + line * all.width * all.bands * type.size;
                            for (std::size_t index = 0; index < piece.bands; ++index) {
                                const auto to =
                                    piece.band(values, index).subspan(line * all.width, all.width);
                                to_floats(row + (piece.first_band + index) * type.size, type, all.bands, to);
                                piece.show(to);
                            }
                        });
                    }};
    cube.stored_as(type);
    return cube;
}

}  // namespace

void check_image(std::size_t width, std::size_t height, std::size_t bands, std::size_t bytes,
                 double expansion) {
    const double pixels = static_cast<double>(width) * static_cast<double>(height);
    if (pixels < 1 || pixels > limits::image_values || bands < 1 || bands > limits::bands)
        fail(ErrorCode::format,
             "it claims {} x {} pixels in {} bands, and up to {} pixels in {} bands are read", width, height,
             bands, limits::image_values, limits::bands);
    check_claim(pixels * static_cast<double>(bands), bytes, expansion);
}

CubeSource parse_jpeg(std::string_view bytes) {
    // A block of 64 pixels takes a bit at the least, and the two of its colours are shared with others.
    constexpr double most_values_per_byte = 3 * 64 * 8;
    return photo<JpegReader>(bytes, JpegReader(bytes).shape(), {}, most_values_per_byte);
}

CubeSource parse_png(std::string_view bytes) {
    PngReader reader(bytes);
    const Piece all = reader.read_shape();
    return photo<PngReader>(bytes, all, reader.type(), image_expansion);
}

}  // namespace albedo::formats
