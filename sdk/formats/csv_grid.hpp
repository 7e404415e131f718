#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace albedo::formats {

/// The trimmed cells of a text table, before they have any meaning.
class Grid {
public:
    /// The separator is the tab, semicolon or comma that gives the most rows of one length.
    explicit Grid(std::string_view text);

    std::size_t rows() const { return row_ends_.size() - 1; }
    std::size_t cells(std::size_t row) const { return row_ends_[row + 1] - row_ends_[row]; }

    /// Empty beyond the end of the row.
    std::string_view cell(std::size_t row, std::size_t column) const;

    /// The cells of the row that are not empty.
    std::size_t filled(std::size_t row) const;

private:
    Grid() = default;

    /// False if a quotation is not closed, or is followed by more text.
    bool parse(std::string_view text, char separator);
    std::size_t regular_rows() const;

    std::string text_;
    std::vector<std::size_t> cell_ends_{0};
    std::vector<std::size_t> row_ends_{0};
};

/// A cell as it must be written: quoted if need be, and kept from being run as a spreadsheet's formula.
std::string csv_cell(std::string_view text);

/// Undoes the guard against formulas.
std::string_view unguarded(std::string_view cell);

}  // namespace albedo::formats
