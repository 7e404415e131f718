#include "formats/envi.hpp"

#include <cmath>

#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "formats/gzip.hpp"
#include "formats/limits.hpp"

namespace albedo::formats {
namespace {

namespace fs = std::filesystem;

constexpr std::array data_extensions{".raw", ".img", ".dat",  ".bil",    ".bsq",
                                     ".bip", ".bin", ".envi", ".hyspex", ".cube"};

/// A few bytes may follow the values. More mean that the header's shape is wrong, which would scramble them.
constexpr double most_surplus = 4096;

bool is_header(const Path& path) {
    return lower(path.extension().string()) == ".hdr";
}

Path without_gz(const Path& path) {
    return lower(path.extension().string()) == ".gz" ? path.parent_path() / path.stem() : path;
}

Path find_data(const Path& header) {
    std::vector<std::string> found;
    const std::string stem = lower(header.stem().string());
    for (const auto& entry : fs::directory_iterator(fs::absolute(header).parent_path())) {
        const Path name = without_gz(lower(entry.path().filename().string()));
        const bool fits = name == stem || (name.stem() == stem && !is_header(name) &&
                                           is_envi_extension(name.extension().string()));
        if (fits && entry.is_regular_file()) found.push_back(entry.path().filename().string());
    }
    std::ranges::sort(found);
    // Names that differ in case alone come of a copy from Windows, and count only where no other does.
    const auto in_other_case = [&](const std::string& name) {
        return !name.starts_with(header.stem().string());
    };
    if (!std::ranges::all_of(found, in_other_case)) std::erase_if(found, in_other_case);
    if (found.empty())
        fail(ErrorCode::file, "no data file such as {}.raw lies beside the header", header.stem().string());
    if (found.size() > 1)
        fail(ErrorCode::usage, "the header fits several data files ({}); name the one to read", join(found));
    return header.parent_path() / found.front();
}

SampleType type_of(const EnviHeader& header) {
    const std::size_t order = header.count("byte order", 0, 0);
    if (order > 1) fail(ErrorCode::format, "the header's 'byte order' must be 0 or 1");
    const std::endian endian = order == 1 ? std::endian::big : std::endian::little;
    switch (const std::size_t type = header.count("data type", 1)) {
        case 1: return {SampleType::natural, 1, endian};
        case 2: return {SampleType::integer, 2, endian};
        case 3: return {SampleType::integer, 4, endian};
        case 4: return {SampleType::real, 4, endian};
        case 5: return {SampleType::real, 8, endian};
        case 12: return {SampleType::natural, 2, endian};
        case 13: return {SampleType::natural, 4, endian};
        case 14: return {SampleType::integer, 8, endian};
        case 15: return {SampleType::natural, 8, endian};
        default:
            fail(ErrorCode::format,
                 "data type {} is not one of real numbers; export a complex cube's magnitude", type);
    }
}

/// What the header says must be done to the stored values.
class Scaling {
public:
    explicit Scaling(const EnviHeader& header)
        : ignored_(static_cast<float>(header.number("data ignore value", not_a_number))),
          gains_(header.per_band("data gain values")),
          offsets_(header.per_band("data offset values")),
          divisor_(header.number("reflectance scale factor", 1)) {
        if (!(divisor_ > 0))
            fail(ErrorCode::format, "the header's 'reflectance scale factor' must be above 0");
    }

    bool scales() const { return !gains_.empty() || !offsets_.empty() || divisor_ != 1; }
    bool changes() const { return scales() || !std::isnan(ignored_); }

    void apply(std::size_t band, std::span<float> values) const {
        if (!changes()) return;
        const double gain = (gains_.empty() ? 1 : gains_[band]) / divisor_;
        const double offset = (offsets_.empty() ? 0 : offsets_[band]) / divisor_;
        for (float& value : values)
            value = static_cast<float>(value == ignored_ ? not_a_number : value * gain + offset);
    }

private:
    float ignored_;
    std::vector<double> gains_;
    std::vector<double> offsets_;
    double divisor_;
};

struct Values {
    InputFile file;
    std::size_t offset;
    SampleType type;
    Scaling scaling;

    /// `first` and `count` are in values. The result lasts until the thread's next call.
    const char* fetch(std::size_t first, std::size_t count) const {
        thread_local std::string bytes;
        bytes.resize(std::max(bytes.size(), count * type.size));
        file.read_at(offset + first * type.size, {bytes.data(), count * type.size});
        return bytes.data();
    }

    void read_bands(const Piece& piece, std::span<float> values) const {
        constexpr std::size_t stretch = std::size_t{1} << 16;
        const std::size_t per_band = (piece.pixels() + stretch - 1) / stretch;
        parallel_for(piece.bands * per_band, [&](std::size_t index) {
            const std::size_t band = piece.first_band + index / per_band;
            const std::size_t start = index % per_band * stretch;
            const auto to = piece.band(values, index / per_band)
                                .subspan(start, std::min(stretch, piece.pixels() - start));
            const std::size_t first = band * piece.pixels() + start;
            if (type == SampleType{SampleType::real, sizeof(float), std::endian::native})
                file.read_at(offset + first * type.size,
                             {reinterpret_cast<char*>(to.data()), to.size_bytes()});
            else
                to_floats(fetch(first, to.size()), type, 1, to);
            scaling.apply(band, to);
            piece.show(to);
        });
    }

    void read_lines(const Piece& piece, std::span<float> values, bool by_pixel) const {
        const std::size_t per_line = piece.bands * piece.width;
        parallel_for(piece.lines, [&](std::size_t line) {
            const char* from = fetch((piece.first_line + line) * per_line, per_line);
            for (std::size_t band = 0; band < piece.bands; ++band) {
                const auto to = piece.band(values, band).subspan(line * piece.width, piece.width);
                to_floats(from + band * (by_pixel ? 1 : piece.width) * type.size, type,
                          by_pixel ? piece.bands : 1, to);
                scaling.apply(band, to);
                piece.show(to);
            }
        });
    }
};

}  // namespace

bool is_envi_extension(const std::string& extension) {
    return extension == ".hdr" || std::ranges::contains(data_extensions, extension);
}

std::optional<Path> find_envi_header(const Path& path) {
    if (is_header(path)) return path;
    std::error_code ignored;
    for (const std::string extension : {".hdr", ".HDR"})
        for (const Path& header :
             {Path(path.string() + extension), Path(without_gz(path).string() + extension),
              without_gz(path).replace_extension(extension)})
            if (fs::exists(header, ignored)) return header;
    return std::nullopt;
}

CubeSource open_envi(const Path& path) {
    const auto header_path = find_envi_header(path);
    if (!header_path) fail(ErrorCode::file, "no ENVI header (.hdr) lies beside it");
    if (InputFile(*header_path).size() > limits::header_bytes)
        fail(ErrorCode::format, "it is too large for an ENVI header");
    const EnviHeader header(read_file(*header_path));
    const Path data = is_header(path) ? find_data(path) : path;
    return open_envi(header, InputFile(data), data != without_gz(data));
}

CubeSource open_envi(const EnviHeader& header, InputFile data, bool compressed) {
    const SampleType type = type_of(header);
    const std::size_t offset = header.count("header offset", 0, 0);
    double needed = static_cast<double>(type.size);
    for (const char* side : {"samples", "lines", "bands"})
        needed *= static_cast<double>(header.count(side, 1));
    if (compressed || header.count("file compression", 0, 0) == 1) {
        check_claim(needed + static_cast<double>(offset), data.size(), limits::deflation);
        data = scratch_file([&](AtomicFile& unpacked) {
            gunzip(
                data.size(), [&](std::size_t at, std::span<char> to) { data.read_at(at, to); },
                offset + static_cast<std::size_t>(needed + most_surplus),
                [&](std::string_view more) { unpacked.write(more); });
        });
    }
    const std::size_t held = data.size() - std::min(offset, data.size());
    if (const double surplus = static_cast<double>(held) - needed;
        surplus < 0 || surplus > std::clamp(needed / 100, 16.0, most_surplus))
        fail(ErrorCode::format,
             "the header describes {:.0f} bytes and the data file has {}; one is cut short or belongs to "
             "another cube",
             needed, held);

    CubeSource cube{header.cube_info()};
    const std::string interleave = cube.info.axis.size() == 1 ? "bsq" : header.word("interleave");
    if (interleave != "bsq" && interleave != "bil" && interleave != "bip")
        fail(ErrorCode::format, "the header needs 'interleave', as bsq, bil or bip");
    const Values stored{data, offset, type, Scaling(header)};
    cube.order = interleave == "bsq" ? CubeSource::Order::bands : CubeSource::Order::lines;
    cube.fill = [=](const Piece& piece, std::span<float> values) {
        interleave == "bsq" ? stored.read_bands(piece, values)
                            : stored.read_lines(piece, values, interleave == "bip");
    };
    if (!stored.scaling.scales()) cube.stored_as(type);
    if (stored.scaling.changes()) cube.fits_16_bits = false;
    if (type.size > 1 && header.word("byte order").empty())
        cube.about.notes.emplace_back("The header gives no byte order, so it was taken for little-endian.");
    if (const std::string unit = header.word("wavelength units");
        cube.info.axis.unit != AxisUnit::index && (unit.empty() || unit == "unknown"))
        cube.about.notes.push_back(
            fmt::format("The header gives no 'wavelength units', so the axis was taken for {}.",
                        cube.info.axis.describe()));
    cube.about.parameters = header.fields();
    return cube;
}

void write_envi(const CubeSource& cube, const Path& path, bool overwrite) {
    AtomicFile header(Path(path).replace_extension(".hdr"), overwrite);
    AtomicFile data(is_header(path) ? Path(path).replace_extension(".img") : path, overwrite);
    header.write(envi_header_text(cube.write_bare(data)));
    data.commit();
    header.commit();
}

}  // namespace albedo::formats
