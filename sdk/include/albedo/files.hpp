// The extension picks a file's format. A file that is written appears whole or not at all.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "albedo/cube.hpp"
#include "albedo/table.hpp"

namespace albedo {

/// A table, or the seeds of a run.
Table read_table(const std::string& path);

/// A cube, or the reflectance of a run that has one tray.
Cube read_cube(const std::string& path);

void write_table(const Table& table, const std::string& path, bool overwrite = false);
void write_cube(const Cube& cube, const std::string& path, bool overwrite = false);

/// Throws now what writing to `path` would throw later, if it exists or its folder does not.
void check_output(const std::string& path, bool overwrite);

struct Block {
    std::string name{};
    std::size_t points = 0;
    std::size_t invalid = 0;
    double sum = 0;  ///< Of the valid values.
};

struct FileInfo {
    std::string kind{};  ///< "table", "cube", "run" or "model".
    Axis axis = Axis();
    Quantity quantity = Quantity::unstated;
    std::size_t rows = 0;
    std::vector<std::string> columns{};
    int width = 0;
    int height = 0;
    std::vector<Block> blocks{};
    std::vector<std::string> notes{};
};

FileInfo describe(const std::string& path);

struct ConvertOptions {
    bool overwrite = false;
    std::string block{};      ///< One of the names that `describe` gives. By default the first.
    std::size_t capture = 0;  ///< Of a run: that tray's cube in place of the seeds.
    Quantity quantity =
        Quantity::unstated;  ///< Converts a table to this, or states it if the table does not.
};

/// Returns what the reader assumed.
std::vector<std::string> convert(const std::string& from, const std::string& to,
                                 const ConvertOptions& options = {});

}  // namespace albedo
