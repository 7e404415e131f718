#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "albedo/axis.hpp"

namespace albedo {

/// Cells are kept as they were written, so that an id such as 007 is never retyped.
struct Column {
    std::string name{};
    std::vector<std::string> cells{};
};

/// One row per sample: named columns, a spectrum, or both.
struct Table {
    std::vector<Column> columns{};
    Axis axis = Axis();
    Quantity quantity = Quantity::unstated;
    std::vector<double> spectra{};     ///< Row after row. NaN marks an invalid value.
    std::vector<std::string> notes{};  ///< What the reader assumed or left out, for the user to see.

    std::size_t rows() const;

    /// Names match whatever their case.
    bool has_column(const std::string& name) const;
    const Column& column(const std::string& name) const;

    /// Throws, naming the row, if a cell is not a number.
    std::vector<double> numbers(const std::string& name) const;

    std::vector<double> spectrum(std::size_t index) const;

    /// The given rows, in the given order.
    Table select(const std::vector<std::size_t>& chosen) const;

    /// Adds the rows of a table with the same axis and quantity. A column that one lacks gets empty cells.
    void append(const Table& other);

    /// The rows of all, as by `append`.
    static Table joined(const std::vector<Table>& tables);

    /// The spectra at other points, by cubic interpolation. Never extrapolates.
    Table resampled(const Axis& target) const;

    /// The spectra as another quantity. If the table's own is unstated, this states it.
    Table as(Quantity other) const;

#ifndef SWIG
    std::span<const double> row(std::size_t index) const {
        return std::span(spectra).subspan(index * axis.size(), axis.size());
    }
#endif
};

}  // namespace albedo
