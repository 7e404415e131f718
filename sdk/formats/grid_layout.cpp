#include "formats/grid_layout.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/columns.hpp"
#include "core/fail.hpp"
#include "formats/headings.hpp"

namespace albedo::formats {
namespace {

using Rows = std::vector<GridRow>;

/// How many rows are looked at to judge the whole.
constexpr std::size_t sample_rows = 200;

std::optional<double> number_in(std::string_view cell) {
    return parse_number(with_point(cell));
}

/// `std::erase_if`, with the rows judged in parallel.
std::size_t remove_rows(Rows& rows, const auto& is_unwanted) {
    std::vector<char> unwanted(rows.size());
    each_row(rows.size(), [&](std::size_t index) { unwanted[index] = is_unwanted(rows[index]); });
    return std::erase_if(rows, [&](const GridRow& row) { return unwanted[&row - rows.data()] != 0; });
}

void remove_empty(Rows& rows) {
    remove_rows(rows, [](const GridRow& row) { return row.filled(1) == 0; });
}

/// Over two columns, a lone cell in the second is the heading of a table whose first column has none.
bool is_title(const GridRow& row, std::size_t widest) {
    constexpr std::size_t most_cells = 8;
    const std::size_t filled = row.filled(most_cells + 1);
    if (filled == 1) return widest > 2 || (widest == 2 && !row[0].empty());
    return filled <= most_cells && 2 * filled < widest;
}

void remove_titles(Layout& layout) {
    Rows& rows = layout.grid.rows;
    std::size_t widest = 0;
    for (const GridRow& row : std::span(rows).first(std::min(rows.size(), sample_rows)))
        widest = std::max(widest, row.filled(row.size()));
    auto first = rows.begin();
    for (; first != rows.end() && is_title(*first, widest); ++first)
        layout.notes.push_back(fmt::format("Took row {} ('{}') above the headings for a title.", first->line,
                                           with_replacements((*first)[0])));
    rows.erase(rows.begin(), first);
}

/// Files that were pasted together have their headings more than once.
void remove_repeated_headings(Layout& layout) {
    Rows& rows = layout.grid.rows;
    const GridRow header = rows.front();
    if (header.filled(2) < 2) return;
    const std::size_t count = remove_rows(rows, [&](const GridRow& row) {
        for (std::size_t column = 0; column < std::max(row.size(), header.size()); ++column)
            if (without_byte_order_mark(row[column]) != header[column]) return false;
        return row.line != header.line;
    });
    if (count > 0) layout.notes.push_back(fmt::format("Left out {} rows that repeat the headings.", count));
}

void check_lengths(const Rows& rows) {
    const GridRow& header = rows.front();
    std::size_t named = header.size();
    while (header[named - 1].empty()) --named;
    each_row(rows.size(), [&](std::size_t index) {
        const GridRow& row = rows[index];
        if (row.size() == header.size()) return;
        std::size_t used = row.size();
        while (row[used - 1].empty()) --used;
        if (used > header.size() || row.size() < named)
            fail(ErrorCode::format,
                 "row {} of the file: data row {} has {} cells under {} headings; check its separators",
                 row.line, index, row.size(), header.size());
    });
}

/// The positions that the first column ends with, if they could be an axis.
struct Side {
    std::size_t first_row = 0;
    std::vector<double> positions{};
    bool has_units = true;
};

Side side_of(const Rows& rows) {
    Side side{rows.size()};
    for (; side.first_row > 0; --side.first_row) {
        const auto heading = parse_heading(rows[side.first_row - 1][0]);
        if (!heading) break;
        side.positions.push_back(heading->position);
        side.has_units = side.has_units && heading->unit.has_value();
    }
    std::ranges::reverse(side.positions);
    return side;
}

bool is_monotonic(const std::vector<double>& values) {
    return std::ranges::is_sorted(values) || std::ranges::is_sorted(values, std::greater());
}

bool heads_spectrum(const GridRow& header) {
    std::size_t count = 0;
    for (std::size_t column = 1; column < header.size(); ++column)
        if (const auto heading = parse_heading(header[column]);
            heading && (heading->unit || heading->position >= 200))
            ++count;
    return count >= 3 && 2 * count >= header.filled(header.size());
}

/// The share of the columns that hold numbers which change little from row to row, as a spectrum's do and
/// those of a list of samples do not. Nothing if a column is mostly text.
std::optional<double> smooth_share(std::span<const GridRow> rows) {
    double smooth = 0;
    double columns = 0;
    for (std::size_t column = 1; column < std::min(rows.front().size(), sample_rows); ++column) {
        std::vector<double> values;
        std::size_t texts = 0;
        for (const GridRow& row : rows) {
            const auto value = number_in(row[column]);
            if (value && std::isfinite(*value)) values.push_back(*value);
            texts += value || row[column].empty() ? 0 : 1;
        }
        if (texts > values.size()) return std::nullopt;
        if (values.empty()) continue;
        double travel = 0;
        for (std::size_t i = 1; i < values.size(); ++i) travel += std::abs(values[i] - values[i - 1]);
        const auto [low, high] = std::ranges::minmax(values);
        smooth += travel <= (high - low) * std::max(2.0, static_cast<double>(values.size()) / 25) ? 1 : 0;
        ++columns;
    }
    return columns > 0 ? std::optional(smooth / columns) : std::nullopt;
}

bool repeats_a_label(const GridRow& row) {
    std::set<std::string_view> seen;
    for (std::size_t column = 1; column < row.size(); ++column)
        if (!row[column].empty() && !seen.insert(row[column]).second) return true;
    return false;
}

/// Whether each column is a spectrum. Numbers down the first column may as well be the samples' ids.
bool runs_down(const Rows& rows, const Side& side) {
    constexpr std::size_t least_unnamed = 8;
    const GridRow& header = rows.front();
    const std::vector<double>& positions = side.positions;
    const bool has_axis = heads_spectrum(header);
    if (positions.size() < 2 || side.first_row > positions.size()) return false;
    const bool plausible = guess_unit(positions) != AxisUnit::index;
    const auto smooth = [&] {
        return smooth_share(std::span(rows).last(std::min(positions.size(), 5 * sample_rows)));
    };
    if (side.has_units || names_axis(header[0])) return (plausible || !has_axis) && smooth();
    if (positions.size() < least_unnamed || std::ranges::max(positions) < 200) return false;
    if (side.first_row == 0) {
        const double ratio = (positions[1] - positions[0]) / (positions[2] - positions[1]);
        return is_monotonic(positions) && (!has_axis || (ratio > 0.5 && ratio < 2)) && smooth();
    }
    if (!plausible) return false;
    if (side.first_row > 1 && !number_in(rows[side.first_row - 1][1])) return smooth().has_value();
    const bool counts_up = std::ranges::adjacent_find(
                               positions, [](double a, double b) { return b != a + 1; }) == positions.end();
    if (!has_axis) {
        const auto share = smooth();
        if (!share || repeats_a_label(header)) return share.has_value();
        return is_monotonic(positions) && (*share > 0.5 ? !(counts_up && lower(header[0]).ends_with("id"))
                                                        : header[0].empty() && !counts_up);
    }
    if (header[0].empty() && !counts_up && is_monotonic(positions) && smooth())
        fail(ErrorCode::format,
             "both the first row and the first column could be the axis; write 'wavelength' or 'wavenumber' "
             "in "
             "the first cell if the column is, and 'id' if the row is");
    return false;
}

/// Makes the first row fit to be a column of labels, and then turns the grid.
void turn(Layout& layout, const Side& side) {
    Rows& rows = layout.grid.rows;
    layout.notes.emplace_back("The first column is the axis, so each other column was taken for a spectrum.");
    for (const GridRow& row : rows) layout.file_rows.push_back(row.line);
    if (side.first_row > 0) {
        const GridRow header = rows.front();
        // The unit may stand under the axis's name.
        for (const GridRow& row : std::span(rows).first(side.first_row))
            if (names_axis(row[0])) layout.axis_title = row[0];
        const bool has_labels =
            std::ranges::any_of(std::span(rows).first(side.first_row).subspan(1),
                                [](const GridRow& row) { return lower(row[0]) == columns::label; });
        const bool unnamed = header[0].empty() || names_axis(header[0]);
        rows.front() = {header.line};
        rows.front().add(!unnamed ? header[0] : has_labels ? columns::id : columns::label);
        for (std::size_t column = 1; column < header.size(); ++column) {
            rows.front().add(header[column]);
            const Quantity quantity = quantity_in(header[column]);
            if (column == 1) layout.quantity = quantity;
            if (quantity != Quantity::unstated && layout.quantity != Quantity::unstated &&
                quantity != layout.quantity)
                fail(ErrorCode::format, "the columns '{}' and '{}' differ in kind; keep one kind in a file",
                     header[1], header[column]);
        }
    }
    layout.grid = transposed(layout.grid);
    remove_empty(rows);
}

}  // namespace

Layout find_layout(Grid grid) {
    Layout layout{std::move(grid)};
    Rows& rows = layout.grid.rows;
    remove_empty(rows);
    remove_titles(layout);
    if (!rows.empty()) remove_repeated_headings(layout);
    if (rows.size() < 2)
        fail(ErrorCode::format, "the table needs a row of headings and at least one of data");
    if (const std::string last = lower(rows.back()[0]);
        last == "total" || last == "sum" || last == "mean" || last == "average")
        fail(ErrorCode::format, "the last row is a {}, not a sample; remove it", last);
    check_lengths(rows);
    const bool all_numbers =
        smooth_share(std::span(rows).last(std::min((rows.size() + 1) / 2, sample_rows))).has_value();
    if (const Side side = all_numbers ? side_of(rows) : Side(); runs_down(rows, side)) turn(layout, side);
    return layout;
}

}  // namespace albedo::formats
