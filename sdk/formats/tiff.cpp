// The system's libtiff is loaded only when it is needed, since Debian's links a library under the GPL.
#include "formats/tiff.hpp"

#include <cerrno>
#include <cmath>
#include <functional>
#include <memory>
#include <mutex>
#include <system_error>

#include <dlfcn.h>
#include <tiffio.h>

#include "core/parallel.hpp"
#include "formats/envi_header.hpp"
#include "formats/limits.hpp"
#include "formats/photos.hpp"

namespace albedo::formats {
namespace {

template <class Function>
Function* load(const char* name) {
    constexpr const char* file = "libtiff.so.6";
    static void* const library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    void* function = library ? dlsym(library, name) : nullptr;
    if (!function) fail(ErrorCode::file, "TIFF needs {}; install libtiff", file);
    return reinterpret_cast<Function*>(function);
}

#define TIFF_FUNCTION(name) load<decltype(name)>(#name)

/// Null if it cannot be opened.
std::shared_ptr<TIFF> open(const Path& path, const char* mode) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
        TIFF_FUNCTION(TIFFOpenOptionsAlloc)(), TIFF_FUNCTION(TIFFOpenOptionsFree));
    const auto keep_quiet = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
    TIFF_FUNCTION(TIFFOpenOptionsSetErrorHandlerExtR)(options.get(), keep_quiet, nullptr);
    TIFF_FUNCTION(TIFFOpenOptionsSetWarningHandlerExtR)(options.get(), keep_quiet, nullptr);
    TIFF* file = TIFF_FUNCTION(TIFFOpenExt)(path.c_str(), mode, options.get());
    return file ? std::shared_ptr<TIFF>(file, TIFF_FUNCTION(TIFFClose)) : nullptr;
}

template <class Value>
Value field(TIFF* file, ttag_t tag) {
    Value value{};
    TIFF_FUNCTION(TIFFGetFieldDefaulted)(file, tag, &value);
    return value;
}

/// What all the pages of a cube have in common.
struct Page {
    explicit Page(TIFF* file)
        : width(field<std::uint32_t>(file, TIFFTAG_IMAGEWIDTH)),
          height(field<std::uint32_t>(file, TIFFTAG_IMAGELENGTH)),
          samples(field<std::uint16_t>(file, TIFFTAG_SAMPLESPERPIXEL)),
          bits(field<std::uint16_t>(file, TIFFTAG_BITSPERSAMPLE)),
          meaning(field<std::uint16_t>(file, TIFFTAG_PHOTOMETRIC)) {
        const auto format = field<std::uint16_t>(file, TIFFTAG_SAMPLEFORMAT);
        type = {format == SAMPLEFORMAT_IEEEFP ? SampleType::real
                : format == SAMPLEFORMAT_INT  ? SampleType::integer
                                              : SampleType::natural,
                std::bit_ceil((bits + 7) / 8), std::endian::native};
        if (meaning == PHOTOMETRIC_YCBCR &&
            field<std::uint16_t>(file, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
            TIFF_FUNCTION(TIFFSetField)(file, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
            meaning = PHOTOMETRIC_RGB;
        }
        const bool small = format == SAMPLEFORMAT_UINT && bits >= 1 && bits <= 16;
        const bool known = small || (format <= SAMPLEFORMAT_IEEEFP && (bits == 32 || bits == 64)) ||
                           (format == SAMPLEFORMAT_INT && (bits == 8 || bits == 16));
        const bool mapped = meaning == PHOTOMETRIC_PALETTE || meaning == PHOTOMETRIC_MINISWHITE;
        if (!known || meaning > PHOTOMETRIC_PALETTE || (mapped && (!small || samples != 1)))
            fail(
                ErrorCode::format,
                "this kind of TIFF is not read; save it as grey or RGB, with whole numbers or 32-bit floats");
        std::uint16_t extras = 0;
        const std::uint16_t* kinds = nullptr;
        TIFF_FUNCTION(TIFFGetField)(file, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
        const bool alpha = extras > 0 && samples > 1 && kinds[extras - 1] != EXTRASAMPLE_UNSPECIFIED;
        bands = meaning == PHOTOMETRIC_PALETTE ? 3 : samples - (alpha ? 1 : 0);
    }

    bool operator==(const Page&) const = default;

    std::size_t width;
    std::size_t height;
    std::size_t samples;
    std::size_t bits;
    int meaning;
    SampleType type;
    std::size_t bands = 0;
};

/// Every `stride`th sample from `first` on. Those that are no whole bytes come with their highest bit first.
void read_row(const char* row, const Page& page, std::size_t first, std::size_t stride, std::span<float> to) {
    if (page.bits % 8 == 0) return to_floats(row + first * page.type.size, page.type, stride, to);
    for (std::size_t i = 0; i < to.size(); ++i) {
        unsigned value = 0;
        for (std::size_t bit = (first + i * stride) * page.bits, end = bit + page.bits; bit < end; ++bit)
            value = value << 1U | (static_cast<unsigned char>(row[bit / 8]) >> (7 - bit % 8) & 1U);
        to[i] = static_cast<float>(value);
    }
}

/// Fills `values` with the current page's samples from `first` on. A strip is a tile as wide as the page.
void read_samples(TIFF* file, const Page& page, std::size_t first, std::span<float> values) {
    const bool tiled = TIFF_FUNCTION(TIFFIsTiled)(file) != 0;
    const bool apart = field<std::uint16_t>(file, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const std::size_t width = tiled ? field<std::uint32_t>(file, TIFFTAG_TILEWIDTH) : page.width;
    const std::size_t height =
        tiled ? field<std::uint32_t>(file, TIFFTAG_TILELENGTH)
              : std::min<std::size_t>(field<std::uint32_t>(file, TIFFTAG_ROWSPERSTRIP), page.height);
    const std::size_t stride = apart ? 1 : page.samples;
    check_image(width, height, stride, std::max(page.width * page.height, std::size_t{1} << 22) * stride, 4);
    const std::size_t row_bytes = (width * stride * page.bits + 7) / 8;
    const std::size_t across = (page.width + width - 1) / width;
    const std::size_t per_plane = across * ((page.height + height - 1) / height);
    const std::size_t count = values.size() / (page.width * page.height);
    auto* const decode = tiled ? TIFF_FUNCTION(TIFFReadEncodedTile) : TIFF_FUNCTION(TIFFReadEncodedStrip);
    std::string tile(row_bytes * height, '\0');
    for (std::size_t index = 0; index < per_plane; ++index) {
        const std::size_t x = index % across * width;
        const std::size_t y = index / across * height;
        const std::size_t rows = std::min(height, page.height - y);
        for (std::size_t band = 0; band < count; ++band) {
            const auto number = static_cast<std::uint32_t>(index + (apart ? (first + band) * per_plane : 0));
            if ((apart || band == 0) &&
                decode(file, number, tile.data(), std::ssize(tile)) < static_cast<tmsize_t>(rows * row_bytes))
                fail(ErrorCode::format,
                     "the TIFF image is damaged or cut short in row {}, or its compression is not known",
                     y + 1);
            for (std::size_t row = 0; row < rows; ++row)
                read_row(&tile[row * row_bytes], page, apart ? 0 : first + band, stride,
                         values.subspan((band * page.height + y + row) * page.width + x,
                                        std::min(width, page.width - x)));
        }
    }
}

void read_bands(TIFF* file, std::size_t first, std::span<float> values) {
    const Page page(file);
    if (page.meaning != PHOTOMETRIC_PALETTE) {
        read_samples(file, page, first, values);
        if (page.meaning == PHOTOMETRIC_MINISWHITE)
            for (float& value : values) value = static_cast<float>((1U << page.bits) - 1) - value;
        return;
    }
    std::array<const std::uint16_t*, 3> colours{};
    if (TIFF_FUNCTION(TIFFGetField)(file, TIFFTAG_COLORMAP, colours.data(), &colours[1], &colours[2]) == 0)
        fail(ErrorCode::format, "the TIFF image's palette is missing");
    for (std::size_t pixels = page.width * page.height; !values.empty();
         values = values.subspan(pixels), ++first) {
        read_samples(file, page, 0, values.first(pixels));
        for (float& value : values.first(pixels))
            value = static_cast<float>(colours.at(first)[static_cast<std::size_t>(value)] >> 8U);
    }
}

/// libtiff keeps one current page, so each thread reads through a handle of its own. They are kept, since a
/// new one first walks past every page.
class PageReader {
public:
    PageReader(Path path, std::shared_ptr<TIFF> file, const Page& page, std::vector<std::uint64_t> places)
        : path_(std::move(path)), page_(page), places_(std::move(places)), idle_{std::move(file)} {}

    void read(const Piece& piece, std::span<float> values) {
        const std::size_t end = piece.first_band + piece.bands;
        const std::size_t first_page = piece.first_band / page_.bands;
        parallel_for((end - 1) / page_.bands + 1 - first_page, [&](std::size_t index) {
            const std::size_t number = first_page + index;
            const std::shared_ptr<TIFF> file = take_handle();
            if (!file || TIFF_FUNCTION(TIFFSetSubDirectory)(file.get(), places_[number]) == 0 ||
                Page(file.get()) != page_)
                fail(ErrorCode::format, "page {} is damaged, or changed while it was read", number + 1);
            const std::size_t band = std::max(number * page_.bands, piece.first_band);
            const auto to =
                values.subspan((band - piece.first_band) * piece.pixels(),
                               (std::min((number + 1) * page_.bands, end) - band) * piece.pixels());
            read_bands(file.get(), band % page_.bands, to);
            piece.show(to);
            const std::lock_guard lock(mutex_);
            idle_.push_back(file);
        });
    }

private:
    std::shared_ptr<TIFF> take_handle() {
        const std::lock_guard lock(mutex_);
        if (idle_.empty()) return open(path_, "rm");
        std::shared_ptr<TIFF> file = std::move(idle_.back());
        idle_.pop_back();
        return file;
    }

    Path path_;
    Page page_;
    std::vector<std::uint64_t> places_;
    std::mutex mutex_;
    std::vector<std::shared_ptr<TIFF>> idle_;
};

/// Where each page lies that is no thumbnail and no mask.
std::vector<std::uint64_t> find_pages(TIFF* file, const Page& first, std::size_t file_size) {
    std::vector<std::uint64_t> pages;
    double claimed = 0;
    const auto next = [&] {
        if (TIFF_FUNCTION(TIFFLastDirectory)(file) != 0) return false;
        if (TIFF_FUNCTION(TIFFReadDirectory)(file) == 0)
            fail(ErrorCode::format, "the TIFF file is damaged or cut short after page {}", pages.size());
        return true;
    };
    do {
        if (!pages.empty() &&
            (field<std::uint32_t>(file, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0)
            continue;
        if (Page(file) != first)
            fail(ErrorCode::format, "page {} differs from the first in size or kind; save the bands alone",
                 pages.size() + 1);
        pages.push_back(TIFF_FUNCTION(TIFFCurrentDirOffset)(file));
        check_image(first.width, first.height, first.bands * pages.size(), file_size, image_expansion);
        if (field<std::uint16_t>(file, TIFFTAG_COMPRESSION) == COMPRESSION_NONE)
            check_claim(
                claimed += static_cast<double>(first.width * first.height * first.samples * first.bits) / 8,
                file_size);
    } while (next());
    return pages;
}

void read_description(std::string_view text, std::size_t pages, CubeInfo& info) {
    if (text.starts_with("ENVI\n")) {
        // Another program may have cropped the image, or taken bands out, and kept the text.
        const CubeInfo stated = EnviHeader(text).cube_info();
        if (stated.axis.size() == info.axis.size() && stated.width == info.width &&
            stated.height == info.height)
            info = stated;
    }
    for (const std::string& line : split(text.starts_with("ImageJ") ? text : "", '\n'))
        if (line.starts_with("images=") && parse_number(line.substr(7)) > static_cast<double>(pages))
            fail(ErrorCode::format,
                 "ImageJ saved it with {} in its own way, as it does beyond 4 GB; save it as BigTIFF or ENVI",
                 line);
}

}  // namespace

CubeSource open_tiff(const Path& path) {
    const std::shared_ptr<TIFF> file = open(path, "rm");
    if (!file) fail(ErrorCode::format, "it is no whole TIFF image");
    const Page page(file.get());
    const char* text = field<const char*>(file.get(), TIFFTAG_IMAGEDESCRIPTION);
    const std::string description = with_replacements(text ? text : "");
    const std::vector<std::uint64_t> pages = find_pages(file.get(), page, InputFile(path).size());
    CubeSource cube{
        CubeInfo{static_cast<int>(page.width), static_cast<int>(page.height),
                 numbered_bands(page.bands * pages.size()),
                 page.type.kind == SampleType::real ? Quantity::unstated : Quantity::counts},
        std::bind_front(&PageReader::read, std::make_shared<PageReader>(path, file, page, pages))};
    read_description(description, pages.size(), cube.info);
    cube.stored_as(page.meaning == PHOTOMETRIC_PALETTE ? SampleType() : page.type);
    if (!description.empty()) cube.about.parameters["description"] = description;
    return cube;
}

void write_tiff(const CubeSource& cube, const Path& path, bool overwrite) {
    AtomicFile target(path, overwrite);
    const CubeSource source = cube.by_bands();
    const std::string description = envi_header_text(source.settled_info());
    const std::size_t size = source.fits_16_bits ? 2 : 4;
    const auto check = [&](bool done) {
        if (!done)
            fail(ErrorCode::file, "cannot write {}: {}", path.string(),
                 std::generic_category().message(errno));
    };
    const bool big = source.whole().size() * size > std::size_t{4'000'000'000};
    const std::shared_ptr<TIFF> file = open(target.aside(), big ? "w8" : "w");
    check(file != nullptr);
    const auto set = [&](ttag_t tag, auto value) {
        check(TIFF_FUNCTION(TIFFSetField)(file.get(), tag, value) != 0);
    };
    source.each_piece([&](const Piece& piece, std::span<const float> values) {
        for (std::size_t index = 0; index < piece.bands; ++index) {
            set(TIFFTAG_IMAGEWIDTH, source.info.width);
            set(TIFFTAG_IMAGELENGTH, source.info.height);
            set(TIFFTAG_ROWSPERSTRIP, source.info.height);
            set(TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * size));
            set(TIFFTAG_SAMPLESPERPIXEL, 1);
            set(TIFFTAG_SAMPLEFORMAT, source.fits_16_bits ? SAMPLEFORMAT_UINT : SAMPLEFORMAT_IEEEFP);
            set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
            if (piece.first_band + index == 0) set(TIFFTAG_IMAGEDESCRIPTION, description.c_str());
            const auto write = [&]<class Sample>(std::vector<Sample> samples) {
                const auto bytes = static_cast<tmsize_t>(samples.size() * sizeof(Sample));
                check(TIFF_FUNCTION(TIFFWriteRawStrip)(file.get(), 0, samples.data(), bytes) == bytes);
            };
            const auto band = piece.band(values, index);
            source.fits_16_bits ? write(std::vector<std::uint16_t>(band.begin(), band.end()))
                                : write(std::vector<float>(band.begin(), band.end()));
            check(TIFF_FUNCTION(TIFFWriteDirectory)(file.get()) != 0);
        }
    });
    target.commit();
}

}  // namespace albedo::formats
