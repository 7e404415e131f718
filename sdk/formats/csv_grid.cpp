#include "formats/csv_grid.hpp"

#include <algorithm>
#include <map>

#include <csv.h>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace albedo::formats {
namespace {

/// Guards before it count as part of a formula, so that a cell that has one of its own keeps it.
bool looks_like_formula(std::string_view text) {
    const std::size_t first = text.find_first_not_of('\'');
    return first != std::string_view::npos &&
           std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos && !parse_number(text);
}

}  // namespace

Grid::Grid(std::string_view text) {
    constexpr std::size_t sample_size = 200'000;
    if (text.find('\0') != std::string_view::npos)
        fail(ErrorCode::format, "the file is not UTF-8 text; save it again as CSV with the encoding UTF-8");
    char separator = ',';
    std::size_t most = 0;
    for (const char candidate : {'\t', ';', ','}) {
        Grid sample;
        sample.parse(text.substr(0, sample_size), candidate);
        if (sample.regular_rows() <= most) continue;
        most = sample.regular_rows();
        separator = candidate;
    }
    if (!parse(text, separator))
        fail(ErrorCode::format, "row {} has a stray quotation mark; double it, and quote the whole cell",
             rows() + 1);
}

bool Grid::parse(std::string_view text, char separator) {
    const auto on_cell = [](void* data, std::size_t size, void* self) {
        auto& grid = *static_cast<Grid*>(self);
        grid.text_ += trim({static_cast<const char*>(data), size});
        grid.cell_ends_.push_back(grid.text_.size());
    };
    const auto on_row = [](int /*terminator*/, void* self) {
        auto& grid = *static_cast<Grid*>(self);
        grid.row_ends_.push_back(grid.cell_ends_.size() - 1);
    };
    csv_parser parser{};
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, separator);
    csv_set_space_func(&parser, [](unsigned char letter) { return letter == ' ' ? 1 : 0; });
    const bool whole = csv_parse(&parser, text.data(), text.size(), on_cell, on_row, this) == text.size() &&
                       csv_fini(&parser, on_cell, on_row, this) == 0;
    csv_free(&parser);
    return whole;
}

std::size_t Grid::regular_rows() const {
    std::map<std::size_t, std::size_t> rows_of_length;
    std::size_t most = 0;
    for (std::size_t row = 0; row < rows(); ++row)
        if (cells(row) > 1) most = std::max(most, ++rows_of_length[cells(row)]);
    return most;
}

std::string_view Grid::cell(std::size_t row, std::size_t column) const {
    if (column >= cells(row)) return {};
    const std::size_t index = row_ends_[row] + column;
    return std::string_view(text_).substr(cell_ends_[index], cell_ends_[index + 1] - cell_ends_[index]);
}

std::size_t Grid::filled(std::size_t row) const {
    std::size_t count = 0;
    for (std::size_t column = 0; column < cells(row); ++column) count += cell(row, column).empty() ? 0 : 1;
    return count;
}

std::string csv_cell(std::string_view text) {
    std::string guarded = (looks_like_formula(text) ? "'" : "") + std::string(text);
    if (guarded.find_first_of(",;\t\"\r\n") == std::string::npos) return guarded;
    std::string quoted(csv_write(nullptr, 0, guarded.data(), guarded.size()), '\0');
    csv_write(quoted.data(), quoted.size(), guarded.data(), guarded.size());
    return quoted;
}

std::string_view unguarded(std::string_view cell) {
    return cell.starts_with('\'') && looks_like_formula(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace albedo::formats
