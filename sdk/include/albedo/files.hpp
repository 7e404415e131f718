// A file's content, and else its extension, tells its format; a folder of spectra or of bands counts as one
// file. A file that is written appears whole or not at all.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "albedo/cube.hpp"
#include "albedo/table.hpp"

namespace albedo {

struct ReadOptions {
    std::string block{};  ///< One of the names that `describe` gives. By default the file's result.
    Quantity quantity =
        Quantity::unstated;  ///< Converts a table to this, or states it if the table does not.
    bool resample = false;   ///< Lets files whose points differ be interpolated to those of the first.
};

/// A table, a file or a folder of spectra, or the seeds of a run. The points are in rising order.
Table read_table(const std::string& path);

/// The rows of all, as the first's quantity and in its unit. What does not convert is refused.
Table read_tables(const std::vector<std::string>& paths, const ReadOptions& options = {});

/// A cube, an image, a folder of one image per band, or the reflectance of a run that has one tray.
Cube read_cube(const std::string& path);

void write_table(const Table& table, const std::string& path, bool overwrite = false);
void write_cube(const Cube& cube, const std::string& path, bool overwrite = false);

/// Throws now what writing to `path` would throw later, if it exists or its folder does not.
void check_output(const std::string& path, bool overwrite);

/// A spectrum of a file that has several, a sheet, or else all of the file's values.
struct Block {
    std::string name{};
    std::size_t points = 0;
    std::size_t invalid = 0;
    double sum = 0;      ///< Of the valid values.
    Axis axis = Axis();  ///< As it is stored.
    Quantity quantity = Quantity::unstated;
    std::map<std::string, std::string> parameters{};
};

struct FileInfo {
    std::string kind{};    ///< "table", "cube", "run", "calibration" or "model".
    std::string format{};  ///< Such as "OPUS" or "ENVI".
    Axis axis = Axis();
    Quantity quantity = Quantity::unstated;
    std::size_t rows = 0;
    std::vector<std::string> columns{};
    int width = 0;
    int height = 0;
    double mm_per_pixel = 0;
    std::vector<Block> blocks{};
    std::map<std::string, std::string> parameters{};  ///< Under the names that the file gives them.
    std::vector<std::string> notes{};
};

FileInfo describe(const std::string& path);

struct ConvertOptions {
    bool overwrite = false;
    std::size_t capture = 0;  ///< Of a run: that tray's cube in place of the seeds.
    ReadOptions read = ReadOptions();
};

/// Several inputs make one table. A cube is converted in pieces, and one file's spectra keep their order.
/// Returns what the readers assumed.
std::vector<std::string> convert(const std::vector<std::string>& from, const std::string& to,
                                 const ConvertOptions& options = {});

struct SingleBeam {
    Table table = Table();  ///< One row, on the points of the file's own spectrum if it has one.
    std::string apodisation{};
    std::string phase{};
    std::size_t fft_size = 0;
    double difference = 0;  ///< The relative RMS against the file's own spectrum. NaN if it has none.
};

/// Transforms an interferogram of an OPUS or OMNIC file with the file's own parameters. By default that is
/// the sample's. A result that the file's own spectrum contradicts is refused.
SingleBeam single_beam(const std::string& path, const std::string& block = "");

}  // namespace albedo
