// The system's libtiff is loaded only when it is needed, since Debian's links a library under the GPL.
#include <memory>

#include <dlfcn.h>
#include <tiffio.h>

#include "core/fail.hpp"
#include "formats/photos.hpp"
#include "formats/saturation.hpp"

namespace albedo::formats {
namespace {

template <class Function>
Function* load(const char* name) {
    static void* const library = dlopen(ALBEDO_TIFF_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    void* function = library ? dlsym(library, name) : nullptr;
    if (!function) fail(ErrorCode::file, "reading TIFF needs {}; install libtiff", ALBEDO_TIFF_LIBRARY);
    return reinterpret_cast<Function*>(function);
}

#define TIFF_FUNCTION(name) load<decltype(name)>(#name)

template <class Value>
Value field(TIFF* file, ttag_t tag) {
    Value value = 0;
    TIFF_FUNCTION(TIFFGetFieldDefaulted)(file, tag, &value);
    return value;
}

struct Page {
    explicit Page(TIFF* file)
        : width(field<std::uint32_t>(file, TIFFTAG_IMAGEWIDTH)),
          height(field<std::uint32_t>(file, TIFFTAG_IMAGELENGTH)),
          colours(field<std::uint16_t>(file, TIFFTAG_SAMPLESPERPIXEL)),
          bits(field<std::uint16_t>(file, TIFFTAG_BITSPERSAMPLE)) {
        const auto kind = field<std::uint16_t>(file, TIFFTAG_SAMPLEFORMAT);
        const auto meaning = field<std::uint16_t>(file, TIFFTAG_PHOTOMETRIC);
        const bool known =
            kind == SAMPLEFORMAT_UINT ? bits == 8 || bits == 16 : kind == SAMPLEFORMAT_IEEEFP && bits == 32;
        if (!known || (meaning != PHOTOMETRIC_MINISBLACK && meaning != PHOTOMETRIC_RGB) ||
            TIFF_FUNCTION(TIFFIsTiled)(file) != 0 ||
            (colours > 1 && field<std::uint16_t>(file, TIFFTAG_PLANARCONFIG) != PLANARCONFIG_CONTIG))
            fail(ErrorCode::format,
                 "this kind of TIFF is not read; save it as grey or RGB in strips, with 8 or 16 bits or "
                 "floats");
    }

    bool operator==(const Page&) const = default;

    std::size_t width;
    std::size_t height;
    std::size_t colours;
    int bits;
};

template <class Sample>
void read_page(TIFF* file, const Page& page, const Cube& cube, std::size_t first_band) {
    auto* const read_row = TIFF_FUNCTION(TIFFReadScanline);
    std::vector<Sample> samples(page.width * page.colours);
    for (std::uint32_t row = 0; row < page.height; ++row) {
        if (read_row(file, samples.data(), row, 0) < 0)
            fail(ErrorCode::format, "the TIFF image is damaged or cut short in row {}", row + 1);
        deal_out<Sample>(samples, page.colours, cube, first_band, row * page.width);
    }
}

}  // namespace

Cube read_tiff(const Path& path) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
        TIFF_FUNCTION(TIFFOpenOptionsAlloc)(), TIFF_FUNCTION(TIFFOpenOptionsFree));
    const auto keep_quiet = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
    TIFF_FUNCTION(TIFFOpenOptionsSetErrorHandlerExtR)(options.get(), keep_quiet, nullptr);
    TIFF_FUNCTION(TIFFOpenOptionsSetWarningHandlerExtR)(options.get(), keep_quiet, nullptr);
    const std::unique_ptr<TIFF, void (*)(TIFF*)> file(
        TIFF_FUNCTION(TIFFOpenExt)(path.c_str(), "r", options.get()), TIFF_FUNCTION(TIFFClose));
    if (!file) fail(ErrorCode::format, "it is no whole TIFF image");
    const Page first(file.get());
    Cube cube = blank_photo(first.width, first.height,
                            first.colours * TIFF_FUNCTION(TIFFNumberOfDirectories)(file.get()));
    for (std::size_t band = 0; band < cube.bands(); band += first.colours) {
        if (band > 0 && (TIFF_FUNCTION(TIFFReadDirectory)(file.get()) == 0 || Page(file.get()) != first))
            fail(ErrorCode::format, "page {} is damaged, or differs from the first in size or kind",
                 band / first.colours + 1);
        (first.bits == 8    ? read_page<std::uint8_t>
         : first.bits == 16 ? read_page<std::uint16_t>
                            : read_page<float>)(file.get(), first, cube, band);
    }
    if (TIFF_FUNCTION(TIFFLastDirectory)(file.get()) == 0)
        fail(ErrorCode::format, "the TIFF file is cut short");
    return first.bits == 32  ? cube
           : first.bits == 8 ? with_saturation<std::uint8_t>(cube)
                             : with_saturation<std::uint16_t>(cube);
}

}  // namespace albedo::formats
