#include "formats/registry.hpp"

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/csv_table.hpp"
#include "formats/envi.hpp"
#include "formats/nexus.hpp"
#include "formats/photos.hpp"

namespace albedo::formats {
namespace {

bool is_hdf5(const std::string& extension) {
    return extension == ".h5" || extension == ".hdf5" || extension == ".nxs";
}

}  // namespace

Content read(const Path& path) {
    const std::string extension = lower(path.extension().string());
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored))
        fail(ErrorCode::file, "{} is not a file; check the name", path.string());
    if (extension == ".csv" || extension == ".tsv" || extension == ".txt") {
        const std::string text = read_text(path);
        return concerning(path.string(), [&] { return parse_csv(text); });
    }
    return concerning(path.string(), [&]() -> Content {
        if (is_hdf5(extension)) return read_nexus(path);
        if (extension == ".jpg" || extension == ".jpeg") return read_jpeg(path);
        if (extension == ".png") return read_png(path);
        if (extension == ".tif" || extension == ".tiff") return read_tiff(path);
        if (is_envi_extension(extension) || (extension.empty() && find_envi_header(path)))
            return read_envi(path);
        fail(ErrorCode::format, "this kind of file is not known; save it as CSV, ENVI, TIFF or PNG");
    });
}

void write(const Table& table, const Path& path, bool overwrite) {
    const std::string extension = lower(path.extension().string());
    if (is_hdf5(extension)) return write_nexus(table, path, overwrite);
    if (extension == ".csv") return write_file(path, csv_text(table), overwrite);
    fail(ErrorCode::usage, "{}: a table is written as .csv or .h5", path.string());
}

void write(const Cube& cube, const Path& path, bool overwrite) {
    const std::string extension = lower(path.extension().string());
    if (is_hdf5(extension)) return write_nexus(cube, path, overwrite);
    if (is_envi_extension(extension) && extension != ".bil" && extension != ".bip")
        return write_envi(cube, path, overwrite);
    if (extension != ".csv")
        fail(ErrorCode::usage, "{}: a cube is written as .h5, .hdr (ENVI) or .csv", path.string());

    Table pixels{{{"x"}, {"y"}}, cube.info().axis, cube.info().quantity};
    for (int y = 0; y < cube.info().height; ++y)
        for (int x = 0; x < cube.info().width; ++x) {
            pixels.columns[0].cells.push_back(std::to_string(x));
            pixels.columns[1].cells.push_back(std::to_string(y));
            std::ranges::copy(cube.spectrum(x, y), std::back_inserter(pixels.spectra));
        }
    write(pixels, path, overwrite);
}

}  // namespace albedo::formats
