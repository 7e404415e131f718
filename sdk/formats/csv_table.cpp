#include "formats/csv_table.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/csv_grid.hpp"
#include "formats/headings.hpp"

namespace albedo::formats {
namespace {

constexpr const char* unit_column = "axis_unit";
constexpr const char* quantity_column = "quantity";

struct SpectralColumn : Heading {
    std::size_t column = 0;
};

std::string with_point(std::string_view cell) {
    std::string text(cell);
    std::ranges::replace(text, ',', '.');
    return text;
}

bool is_number_with(char mark, std::string_view cell) {
    return cell.find(mark) != std::string_view::npos && parse_number(with_point(cell));
}

class Reader {
public:
    explicit Reader(std::string_view text) : grid_(text) {
        find_rows();
        find_decimal_mark();
        sort_columns();
    }

    Table read() && {
        read_named_columns();
        read_spectra();
        return std::move(table_);
    }

private:
    std::string_view heading(std::size_t column) const { return grid_.cell(header_, column); }

    bool holds_data(std::size_t column) const {
        return std::ranges::any_of(rows_, [&](std::size_t row) { return !grid_.cell(row, column).empty(); });
    }

    /// Over two columns, a lone cell in the second is the heading of a table whose first column has none.
    bool is_title(std::size_t row, std::size_t widest) const {
        return grid_.filled(row) == 1 && (widest > 2 || !grid_.cell(row, 0).empty());
    }

    void find_rows() {
        std::size_t widest = 0;
        for (std::size_t row = 0; row < grid_.rows(); ++row) {
            widest = std::max(widest, grid_.filled(row));
            if (grid_.filled(row) > 0) rows_.push_back(row);
        }
        while (widest > 1 && is_title(rows_.front(), widest)) {
            table_.notes.push_back(
                fmt::format("Took '{}' above the headings for a title.", grid_.cell(rows_.front(), 0)));
            rows_.erase(rows_.begin());
        }
        if (rows_.size() < 2)
            fail(ErrorCode::format, "the table needs a row of headings and at least one of data");
        if (const std::string last = lower(grid_.cell(rows_.back(), 0));
            last == "total" || last == "sum" || last == "mean" || last == "average")
            fail(ErrorCode::format, "the last row is a {}, not a sample; remove it", last);
        header_ = rows_.front();
        rows_.erase(rows_.begin());

        for (std::size_t index = 0; index < rows_.size(); ++index) {
            const std::size_t row = rows_[index];
            std::size_t used = grid_.cells(row);
            while (grid_.cell(row, used - 1).empty()) --used;
            std::size_t headed = grid_.cells(header_);
            while (headed > grid_.cells(row) && heading(headed - 1).empty()) --headed;
            if (used > headed || grid_.cells(row) < headed)
                fail(ErrorCode::format, "data row {} has {} cells under {} headings; check its separators",
                     index + 1, grid_.cells(row), headed);
        }
    }

    void find_decimal_mark() {
        std::ptrdiff_t commas_ahead = 0;
        for (std::size_t index = 0; index < rows_.size(); index += rows_.size() / 50 + 1)
            for (std::size_t column = 0; column < grid_.cells(header_); ++column) {
                const std::string_view cell = grid_.cell(rows_[index], column);
                commas_ahead += is_number_with(',', cell) ? 1 : is_number_with('.', cell) ? -1 : 0;
            }
        decimal_comma_ = commas_ahead > 0;
    }

    void sort_columns() {
        for (std::size_t column = 0; column < grid_.cells(header_); ++column) {
            if (const auto parsed = parse_heading(heading(column)))
                spectral_.push_back({*parsed, column});
            else if (heading(column).empty() && !holds_data(column))
                continue;
            else if (!heading(column).empty() || !continues_axis(column))
                named_.push_back(column);
        }
        for (const std::size_t column : named_)
            if (heading(column).empty() && spectral_.size() > 2 && column + 1 >= spectral_.front().column &&
                column <= spectral_.back().column + 1 && column > 0)
                fail(ErrorCode::format, "column {} has no heading; give it its wavelength, or a name",
                     column + 1);
        // A heading such as "2024" or "x1" is a name, unless it is one of many.
        const bool small =
            std::ranges::any_of(spectral_, [](const Heading& each) { return each.position < 200; });
        if (spectral_.size() < (small ? 8U : 3U) &&
            std::ranges::none_of(spectral_, [](const Heading& each) { return each.unit.has_value(); }) &&
            std::ranges::none_of(named_,
                                 [&](std::size_t column) { return lower(heading(column)) == unit_column; })) {
            for (const SpectralColumn& each : std::exchange(spectral_, {})) named_.push_back(each.column);
            std::ranges::sort(named_);
        }
        std::ranges::stable_sort(spectral_, {}, &Heading::position);
    }

    /// Some exports lose the last heading of an evenly spaced axis.
    bool continues_axis(std::size_t column) {
        if (spectral_.size() < 3 || spectral_.back().column + 1 != column ||
            !parse_number(with_point(grid_.cell(rows_.front(), column))))
            return false;
        const double step = spectral_[1].position - spectral_[0].position;
        for (std::size_t i = 1; i < spectral_.size(); ++i)
            if (std::abs(spectral_[i].position - spectral_[i - 1].position - step) > 1e-6 * std::abs(step))
                return false;
        spectral_.push_back(spectral_.back());
        spectral_.back().position += step;
        spectral_.back().column = column;
        table_.notes.push_back(fmt::format("Column {} has no heading; it continues the axis at {:g}.",
                                           column + 1, spectral_.back().position));
        return true;
    }

    [[noreturn]] void bad_cell(std::size_t index, std::size_t column, std::string_view cause) const {
        fail(ErrorCode::format, "data row {}, column {} ('{}'): {}", index + 1, column + 1, heading(column),
             cause);
    }

    /// A number gets a decimal point; other text stays as it is.
    std::string normalised(std::size_t index, std::size_t column) const {
        const std::string_view cell = grid_.cell(rows_[index], column);
        if (decimal_comma_ && is_number_with('.', cell))
            bad_cell(
                index, column,
                fmt::format("'{}' has a point, but the table has decimal commas; remove thousands separators",
                            cell));
        return decimal_comma_ && is_number_with(',', cell) ? with_point(cell) : std::string(unguarded(cell));
    }

    void read_named_columns() {
        std::set<std::string> names;
        for (const std::size_t column : named_) {
            Column& target = table_.columns.emplace_back(Column{std::string(unguarded(heading(column)))});
            if (target.name.empty()) target.name = fmt::format("unnamed_{}", column + 1);
            if (!names.insert(target.name).second)
                fail(ErrorCode::format, "two columns are headed '{}'; rename one", target.name);
            for (std::size_t index = 0; index < rows_.size(); ++index)
                target.cells.push_back(normalised(index, column));
        }
    }

    /// Removes a column that says one thing about the whole table, and returns that.
    std::optional<std::string> take_statement(const std::string& name) {
        if (!table_.has_column(name) || parse_number(table_.column(name).cells.front())) return std::nullopt;
        const Column column = table_.column(name);
        if (std::ranges::adjacent_find(column.cells, std::not_equal_to()) != column.cells.end())
            fail(ErrorCode::format, "the rows differ in their '{}'; convert them to one first", name);
        std::erase_if(table_.columns, [&](const Column& each) { return each.name == column.name; });
        return column.cells.front();
    }

    void read_axis() {
        const SpectralColumn& first = spectral_.front();
        for (const SpectralColumn& each : spectral_) {
            if (!table_.axis.values.empty() && each.position == table_.axis.values.back())
                fail(ErrorCode::format,
                     "two columns are headed '{}'; the first row must hold distinct headings",
                     heading(each.column));
            if (each.unit != first.unit || each.quantity != first.quantity)
                fail(ErrorCode::format, "the columns '{}' and '{}' differ in unit or kind; head them alike",
                     heading(first.column), heading(each.column));
            table_.axis.values.push_back(each.position);
        }
        const auto unit = take_statement(unit_column);
        const auto quantity = take_statement(quantity_column);
        table_.axis.unit = unit ? unit_named(*unit) : first.unit.value_or(guess_unit(table_.axis.values));
        table_.quantity = quantity ? quantity_named(*quantity) : first.quantity;
        if (!unit && table_.axis.unit == AxisUnit::index &&
            std::ranges::any_of(table_.axis.values, [](double value) { return value != std::floor(value); }))
            fail(ErrorCode::format,
                 "the first row holds '{}', which is no wavelength in nm and no wavenumber; add a row of "
                 "headings",
                 heading(first.column));
    }

    void read_spectra() {
        if (spectral_.empty()) return;
        read_axis();
        table_.spectra.resize(rows_.size() * spectral_.size());
        parallel_for(rows_.size(), [&](std::size_t index) {
            for (std::size_t point = 0; point < spectral_.size(); ++point) {
                const std::size_t column = spectral_[point].column;
                const std::string_view cell = grid_.cell(rows_[index], column);
                const auto value =
                    decimal_comma_ ? parse_number(normalised(index, column)) : parse_number(cell);
                if (!value)
                    bad_cell(index, column,
                             cell.empty() ? "the value is missing; write nan to mark it invalid"
                                          : fmt::format("'{}' is not a number", cell));
                table_.spectra[index * spectral_.size() + point] = *value;
            }
        });
    }

    Grid grid_;
    std::size_t header_ = 0;
    std::vector<std::size_t> rows_;
    bool decimal_comma_ = false;
    std::vector<std::size_t> named_;
    std::vector<SpectralColumn> spectral_;
    Table table_;
};

}  // namespace

Table parse_csv(std::string_view text) {
    return Reader(text).read();
}

std::string csv_text(const Table& table) {
    const std::size_t rows = table.rows();
    std::vector<Column> columns = table.columns;
    if (const Axis& axis = table.axis; axis.size() > 0) {
        if (axis.unit != guess_unit(axis.values) || axis.unit == AxisUnit::index || axis.size() < 3)
            columns.push_back({unit_column, std::vector(rows, unit_name(axis.unit))});
        if (table.quantity != Quantity::unstated)
            columns.push_back({quantity_column, std::vector(rows, quantity_name(table.quantity))});
    }
    std::vector<std::string> lines(rows + 1);
    parallel_for(lines.size(), [&](std::size_t index) {
        std::string& line = lines[index];
        for (const Column& column : columns)
            line += csv_cell(index == 0 ? column.name : column.cells[index - 1]) + ',';
        for (const double value : index == 0 ? std::span(table.axis.values) : table.row(index - 1))
            fmt::format_to(std::back_inserter(line), FMT_COMPILE("{},"),
                           std::isnan(value) ? std::abs(value) : value);
        if (!line.empty()) line.back() = '\n';
    });
    return join(lines, "");
}

}  // namespace albedo::formats
