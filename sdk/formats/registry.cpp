#include "formats/registry.hpp"

#include "core/buffer_pool.hpp"
#include "core/columns.hpp"
#include "core/parallel.hpp"
#include "formats/csv.hpp"
#include "formats/envi.hpp"
#include "formats/folder.hpp"
#include "formats/hips.hpp"
#include "formats/jcamp.hpp"
#include "formats/limits.hpp"
#include "formats/nexus.hpp"
#include "formats/omnic.hpp"
#include "formats/opus.hpp"
#include "formats/photos.hpp"
#include "formats/png.hpp"
#include "formats/preview.hpp"
#include "formats/spc.hpp"
#include "formats/tiff.hpp"
#include "formats/xlsx.hpp"

namespace albedo::formats {
namespace {

using namespace std::string_view_literals;
using Marks = std::vector<std::string_view>;

/// For a parser that takes the whole file. A cube goes on reading from it.
template <auto Parse>
Content from_bytes(const Path& path) {
    constexpr std::size_t stretch = std::size_t{1} << 22;
    const InputFile file(path);
    if (file.size() > limits::file_bytes)
        fail(ErrorCode::format, "it is over 4 GB, which is the limit for its format; split it");
    const auto bytes = BufferPool(0).take<char>(file.size());
    parallel_for((file.size() + stretch - 1) / stretch, [&](std::size_t part) {
        file.read_at(part * stretch,
                     {bytes.get() + part * stretch, std::min(stretch, file.size() - part * stretch)});
    });
    Content content = Parse({bytes.get(), file.size()});
    if (auto* cube = std::get_if<CubeSource>(&content))
        cube->fill = [bytes, fill = cube->fill](const Piece& piece, std::span<float> values) {
            fill(piece, values);
        };
    return content;
}

TableFile csv_file(std::string_view text) {
    return TableFile::of(parse_csv(text));
}

struct Format {
    std::string_view name;
    FileKind kind;
    Marks signatures;  ///< A file begins with one of these, if there are any.
    Marks extensions;
    Content (*read)(const Path&);

    bool has_extension(const Path& path) const {
        std::string extension = lower(path.extension().string());
        // OPUS counts in the extension.
        if (extension.size() > 1 && extension.find_first_not_of("0123456789", 1) == std::string::npos)
            extension = ".0";
        return std::ranges::contains(extensions, extension);
    }
};

const Format envi{
    "ENVI", FileKind::cube, {}, {}, [](const Path& path) -> Content { return open_envi(path); }};
const Format jcamp{"JCAMP-DX",
                   FileKind::spectra,
                   {"##TITLE", "##JCAMP"},
                   {".jdx", ".dx", ".jcm", ".jcamp"},
                   from_bytes<parse_jcamp>};
const Format hdf5{"HDF5", FileKind::cube, {"\x89HDF"}, {".h5", ".hdf5", ".nxs"}, read_nexus};
const Format tiff{"TIFF",
                  FileKind::image,
                  {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
                  {".tif", ".tiff"},
                  [](const Path& path) -> Content { return open_tiff(path); }};
const Format csv{"CSV", FileKind::table, {}, {".csv", ".tsv", ".txt", ".tab", ".dpt"}, from_bytes<csv_file>};

const std::array readable{
    Format{"OPUS", FileKind::spectra, {"\n\n\xFE\xFE"}, {".0"}, from_bytes<parse_opus>},
    Format{"OMNIC", FileKind::spectra, {"Spectral Data File"}, {".spa", ".spg"}, from_bytes<parse_omnic>},
    Format{"SPC", FileKind::spectra, {}, {".spc"}, from_bytes<parse_spc>},
    Format{"xlsx", FileKind::table, {"PK\3\4"}, {".xlsx", ".xlsm"}, from_bytes<parse_xlsx>},
    Format{"HIPS", FileKind::cube, {"HIPS\n", "HIPS\r"}, {".hips"}, from_bytes<parse_hips>},
    Format{"PNG", FileKind::image, {"\x89PNG"}, {".png"}, from_bytes<parse_png>},
    Format{"JPEG", FileKind::image, {"\xFF\xD8\xFF"}, {".jpg", ".jpeg"}, from_bytes<parse_jpeg>},
    jcamp,
    hdf5,
    tiff,
    csv};

/// Formats that labs have and that are not read.
struct Foreign {
    std::string_view signature;
    std::string_view name;
    std::string_view advice;
};

constexpr std::array<Foreign, 14> foreign{{
    {"\xD0\xCF\x11\xE0", "an old Excel workbook, one with a password, or a Shimadzu file",
     "save it as .xlsx or CSV"},
    {"Spectral Exte File", "an OMNIC series", "split it into SPA files"},
    {"PEPE", "a PerkinElmer spectrum", "export it as JCAMP-DX or SPC"},
    {"L~S ", "a JASCO spectrum", "export it as JCAMP-DX or CSV"},
    {"WDF1", "a Renishaw WiRE file", "export it as SPC"},
    {"MATLAB ", "a MATLAB file", "export it as CSV or ENVI"},
    {"\x93NUMPY", "a NumPy array", "export it as CSV or ENVI"},
    {"SQLite format", "an SQLite database, such as a collection of Videometer blobs",
     "export it as .xlsx or HIPS"},
    {"%PDF", "a PDF document", "export the data as CSV"},
    {"GIF8", "a GIF image", "save it as PNG or TIFF"},
    {"RIFF", "a WebP image, a sound or a film", "save images as PNG or TIFF"},
    {"\x1F\x8B", "a gzip archive without an ENVI header", "unpack it"},
    {"<?xml", "an XML document", "export the data as CSV"},
    {"<!DOCTYPE", "a web page", "download the file itself"},
}};

std::string start_of(const Path& path) {
    const InputFile file(path);
    std::string start(std::min<std::size_t>(file.size(), 256), '\0');
    file.read_at(0, start);
    return start;
}

/// Text may have a byte-order mark and blank lines before it.
bool begins(std::string_view start, std::string_view signature) {
    return start.starts_with(signature) || trim(without_byte_order_mark(start)).starts_with(signature);
}

/// Null if it is not known.
const Format* format_of(const Path& path, std::string_view start) {
    const auto* named =
        std::ranges::find_if(readable, [&](const Format& each) { return each.has_extension(path); });
    // Bare values can begin with anything.
    if ((named == readable.end() || named->name == "OPUS") &&
        !start.starts_with(readable.front().signatures.front()) && find_envi_header(path)) {
        const std::string extension = lower(path.extension().string());
        if (is_envi_extension(extension) || extension.empty() || extension == ".gz" ||
            named != readable.end() || std::filesystem::exists(path.string() + ".hdr"))
            return &envi;
    }
    for (const Format& format : readable)
        if (std::ranges::any_of(format.signatures,
                                [&](std::string_view each) { return begins(start, each); }))
            return &format;
    return named == readable.end() ? nullptr : named;
}

Content read_known(const Path& path) {
    const std::string start = start_of(path);
    if (start.empty()) fail(ErrorCode::format, "it is empty; copy or export it again");
    const Format* format = format_of(path, start);
    for (const Foreign& other : foreign)
        if (format != &envi && begins(start, other.signature))
            fail(ErrorCode::format, "it is {}, a format that is not read; {}", other.name, other.advice);
    if (!format && is_envi_extension(lower(path.extension().string()))) format = &envi;
    if (!format)
        fail(ErrorCode::format,
             "its format is not known; those that are read are OPUS, OMNIC SPA, SPC, JCAMP-DX, CSV, xlsx, "
             "ENVI, HIPS, TIFF, PNG and JPEG");
    const bool signed_as_such =
        std::ranges::any_of(format->signatures, [&](std::string_view each) { return begins(start, each); });
    if (!format->signatures.empty() && !signed_as_such &&
        !(format->name == jcamp.name && start.contains("##")))
        fail(ErrorCode::format,
             "its name is that of the format {0}, but its content is of another format or damaged; export it "
             "again as {0} or CSV",
             format->name);

    Content content = format->read(path);
    About& about = std::visit([](auto& each) -> About& { return each.about; }, content);
    about.format = format->name;
    if (signed_as_such && !format->has_extension(path))
        about.notes.push_back(fmt::format("It is in the format {}, whatever its name says.", format->name));
    return content;
}

/// Each spectrum of an instrument's file is known by that file's name.
void add_ids(TableFile& file, const Path& path) {
    const bool several = std::ranges::count_if(file.blocks, &TableBlock::chosen) > 1;
    for (TableBlock& block : file.blocks) {
        if (block.parameters.contains(std::string(jcamp_quantity)) || block.table.has_column(columns::id))
            continue;
        const std::string id =
            with_replacements(path.filename().string()) + (several ? ":" + block.name : "");
        add_column(block.table, columns::id, id);
        if (std::vector<std::string>& cells = block.table.columns.front().cells; cells.size() > 1)
            for (std::size_t row = 0; row < cells.size(); ++row) cells[row] += fmt::format(":{}", row);
    }
}

void write_pixels(const CubeSource& cube, const Path& path, bool overwrite) {
    AtomicFile file(path, overwrite);
    const auto write_lines = [&](const Piece& piece, std::span<const float> values) {
        for (std::size_t line = 0; line < piece.lines; ++line) {
            Table pixels{{{"x"}, {"y"}}, cube.info.axis, cube.info.quantity};
            for (std::size_t x = 0; x < piece.width; ++x) {
                pixels.columns[0].cells.push_back(std::to_string(x));
                pixels.columns[1].cells.push_back(std::to_string(piece.first_line + line));
                for (std::size_t band = 0; band < piece.bands; ++band)
                    pixels.spectra.push_back(piece.band(values, band)[line * piece.width + x]);
            }
            file.write(csv_text(pixels, piece.first_line + line == 0));
        }
    };
    if (cube.order == CubeSource::Order::lines)
        cube.each_piece(write_lines);
    else
        write_lines(cube.whole(), cube.load().values());
    file.commit();
}

}  // namespace

FileKind kind_of_file(const Path& path) {
    const Format* format = format_of(path, start_of(path));
    return format ? format->kind : FileKind::unknown;
}

Content read(const Path& path, bool resample) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored)) return read_folder(path, resample);
    if (!std::filesystem::is_regular_file(path, ignored))
        fail(ErrorCode::file, "{} is not a file; check the name", path.string());
    Content content = concerning(path.string(), [&] { return read_known(path); });
    if (auto* cube = std::get_if<CubeSource>(&content))
        cube->fill = [path, fill = cube->fill](const Piece& piece, std::span<float> values) {
            concerning(path.string(), [&] { fill(piece, values); });
        };
    else if (kind_of_file(path) == FileKind::spectra)
        add_ids(std::get<TableFile>(content), path);
    return content;
}

void write(const Table& table, const Path& path, bool overwrite) {
    if (hdf5.has_extension(path)) return write_nexus(table, path, overwrite);
    if (jcamp.has_extension(path))
        return write_file(path, concerning(path.string(), [&] { return jcamp_text(table); }), overwrite);
    if (lower(path.extension().string()) == ".csv") return write_file(path, csv_text(table), overwrite);
    fail(ErrorCode::usage, "{}: a table is written as .csv, .jdx (JCAMP-DX) or .h5", path.string());
}

void write(const CubeSource& cube, const Path& path, bool overwrite) {
    const std::string extension = lower(path.extension().string());
    if (hdf5.has_extension(path)) return write_nexus(cube, path, overwrite);
    if (tiff.has_extension(path)) return write_tiff(cube, path, overwrite);
    if (is_envi_extension(extension) && extension != ".bil" && extension != ".bip")
        return write_envi(cube, path, overwrite);
    if (extension == ".png") return write_png(preview(cube), path, overwrite);
    if (extension == ".csv") return write_pixels(cube, path, overwrite);
    fail(ErrorCode::usage, "{}: a cube is written as .h5, .hdr (ENVI), .tif, .csv or, to look at, .png",
         path.string());
}

}  // namespace albedo::formats
