// What a file of spectra or a workbook holds: one table or several.
#pragma once

#include <string>
#include <vector>

#include "albedo/table.hpp"
#include "formats/about.hpp"

namespace albedo::formats {

/// A spectrum, a series of them, or a sheet. The points are in the order in which they were stored.
struct TableBlock {
    std::string name;
    Table table;
    Parameters parameters{};
    bool chosen = true;  ///< Whether it is what the file stands for when no block is named.
};

struct TableFile {
    static TableFile of(Table table);

    /// Null if there is none of this name.
    const TableBlock* find(const std::string& name) const;

    /// The named block, or else the chosen ones together, with all the notes.
    Table table(const std::string& block = "") &&;

    std::vector<TableBlock> blocks{};
    About about = About();
};

/// A table of `values.size() / axis.size()` spectra, for the readers of instruments' files.
Table spectra_on(Axis axis, Quantity quantity, std::vector<double> values);

std::vector<double> evenly_spaced(double first, double last, std::size_t count);

/// Sets the quantity to `fraction`, which is reflectance or transmittance, or to its percent if the values
/// are too high for that. For the formats that have one word for both.
void state_ratio(Table& table, Quantity fraction);

/// Gives every row the same cell, in a first column. Nothing changes if the table has that column.
void add_column(Table& table, const std::string& name, const std::string& cell);

/// With its points in rising order.
Table rising(Table table);

}  // namespace albedo::formats
