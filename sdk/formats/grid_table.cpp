#include "formats/grid_table.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "core/fail.hpp"
#include "formats/formula_guard.hpp"
#include "formats/grid_layout.hpp"
#include "formats/headings.hpp"
#include "formats/plain_number.hpp"

namespace albedo::formats {
namespace {

struct SpectralColumn : Heading {
    std::size_t column = 0;
};

bool is_number_with(char mark, std::string_view cell) {
    return cell.contains(mark) && parse_number(with_point(cell));
}

bool is_text(std::string_view cell) {
    const auto is_ascii = [](unsigned char letter) { return letter > 0 && letter < 128; };
    return std::ranges::all_of(cell, is_ascii) || (is_utf8(cell) && !cell.contains('\0'));
}

/// As in 1,234, where the mark could as well set off the thousands.
bool could_group(std::string_view cell) {
    if (cell.starts_with('-')) cell.remove_prefix(1);
    const std::size_t mark = cell.find_first_of(",.");
    return mark >= 1 && mark <= 3 && cell.size() == mark + 4 && cell.front() != '0';
}

/// Digits and marks that make no number, as in 1,002.5 or 1 002.
bool is_grouped(std::string_view cell) {
    const std::size_t mark = cell.find_first_not_of("0123456789");
    const std::size_t group = cell.find_first_of("0123456789", mark);
    return mark >= 1 && mark <= 3 && group != std::string_view::npos &&
           std::min(cell.find_first_not_of("0123456789", group), cell.size()) == group + 3 &&
           cell.find_first_not_of("0123456789.,' \xC2\xA0\xE2\x80\xAF") == std::string_view::npos;
}

class Reader {
public:
    explicit Reader(Layout layout)
        : layout_(std::move(layout)),
          header_(layout_.grid.rows.front()),
          rows_(std::span(layout_.grid.rows).subspan(1)) {
        table_.notes = layout_.notes;
        for (std::size_t column = 0; column < header_.size(); ++column)
            if (!is_text(header_[column])) fail(ErrorCode::format, "a heading {}", not_utf8);
        sort_columns();
        find_decimal_mark();
    }

    Table read() && {
        read_named_columns();
        read_spectra();
        return std::move(table_);
    }

private:
    static constexpr std::string_view not_utf8 =
        "is not UTF-8 text; save the file again with the encoding UTF-8";

    bool holds_data(std::size_t column) const {
        return std::ranges::any_of(rows_, [&](const GridRow& row) { return !row[column].empty(); });
    }

    /// The spectra decide, if they have a mark, since a label may look like a number.
    void find_decimal_mark() {
        std::vector<std::size_t> columns(spectral_.size());
        std::ranges::transform(spectral_, columns.begin(), &SpectralColumn::column);
        if (weigh_marks(columns) || (!columns.empty() && layout_.grid.separator == ',')) return;
        weigh_marks(named_);
    }

    /// False if the columns have no number with a mark.
    bool weigh_marks(const std::vector<std::size_t>& columns) {
        std::ptrdiff_t sure_commas_ahead = 0;
        std::ptrdiff_t commas_ahead = 0;
        std::pair<std::size_t, std::size_t> example;
        // No single row decides.
        const auto clear = [&] { return std::abs(sure_commas_ahead) > 2 * std::ssize(columns) + 100; };
        for (std::size_t index = 0; index < rows_.size() && !clear(); index += rows_.size() / 50 + 1)
            for (const std::size_t column : columns) {
                const std::string_view cell = rows_[index][column];
                const int vote = is_number_with(',', cell) ? 1 : is_number_with('.', cell) ? -1 : 0;
                (could_group(cell) ? commas_ahead : sure_commas_ahead) += vote;
                if (vote > 0) example = {index, column};
            }
        decimal_comma_ = (sure_commas_ahead != 0 ? sure_commas_ahead : commas_ahead) > 0;
        if (decimal_comma_ && sure_commas_ahead == 0 && layout_.grid.separator != ';')
            bad_cell(
                example.first, example.second,
                fmt::format("the comma of '{}' could mark decimals or thousands; save the numbers with a "
                            "decimal point and without grouping",
                            rows_[example.first][example.second]));
        return sure_commas_ahead != 0 || commas_ahead != 0;
    }

    [[noreturn]] void refuse_grouped(std::size_t column) const {
        fail(ErrorCode::format, "{} is headed '{}'; write the number without thousands separators",
             column_name(column), header_[column]);
    }

    void sort_columns() {
        for (std::size_t column = 0; column < header_.size(); ++column) {
            if (const auto parsed = parse_heading(header_[column]))
                spectral_.push_back({*parsed, column});
            else if (is_grouped(header_[column]))
                refuse_grouped(column);
            else if (header_[column].empty() && !holds_data(column))
                continue;
            else if (!header_[column].empty() || !continues_axis(column))
                named_.push_back(column);
        }
        for (const std::size_t column : named_)
            if (header_[column].empty() && spectral_.size() > 2 && column + 1 >= spectral_.front().column &&
                column <= spectral_.back().column + 1 && column > 0)
                fail(ErrorCode::format, "{} has no heading; give it its wavelength, or a name",
                     column_name(column));
        // A heading such as "2024" or "x1" is a name, unless it is one of many.
        const bool small =
            std::ranges::any_of(spectral_, [](const Heading& each) { return each.position < 200; });
        if (spectral_.size() < (small ? 8U : 3U) && layout_.file_rows.empty() &&
            std::ranges::none_of(spectral_, [](const Heading& each) { return each.unit.has_value(); }) &&
            std::ranges::none_of(named_,
                                 [&](std::size_t column) { return lower(header_[column]) == unit_column; })) {
            if (spectral_.size() >= 3 && std::ranges::all_of(spectral_, [&](const SpectralColumn& each) {
                    return could_group(header_[each.column]);
                }))
                refuse_grouped(spectral_.front().column);
            for (const SpectralColumn& each : std::exchange(spectral_, {})) named_.push_back(each.column);
            std::ranges::sort(named_);
        }
        std::ranges::stable_sort(spectral_, {}, &Heading::position);
    }

    /// Some exports lose the last heading of an evenly spaced axis.
    bool continues_axis(std::size_t column) {
        if (spectral_.size() < 3 || spectral_.back().column + 1 != column ||
            !parse_number(with_point(rows_.front()[column])))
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

    /// As it is in the file.
    std::string column_name(std::size_t column) const {
        return layout_.file_rows.empty() ? fmt::format("column {}", column + 1)
                                         : fmt::format("row {}", layout_.file_rows[column]);
    }

    [[noreturn]] void bad_cell(std::size_t index, std::size_t column, std::string_view cause) const {
        const std::string why = is_text(cause) ? std::string(cause) : fmt::format("it {}", not_utf8);
        if (!layout_.file_rows.empty())
            fail(ErrorCode::format, "{} ('{}'), column {}: {}", column_name(column), header_[column],
                 rows_[index].line, why);
        fail(ErrorCode::format, "row {} of the file: data row {}, {} ('{}'): {}", rows_[index].line,
             index + 1, column_name(column), header_[column], why);
    }

    void refuse_point(std::size_t index, std::size_t column) const {
        if (const std::string_view cell = rows_[index][column]; is_number_with('.', cell))
            bad_cell(
                index, column,
                fmt::format("'{}' has a point, but the table has decimal commas; remove thousands separators",
                            cell));
    }

    /// A number gets a decimal point; other text stays as it is.
    void add_text(std::size_t index, std::size_t column, std::vector<std::string>& to) const {
        const std::string_view cell = rows_[index][column];
        if (!is_text(cell)) bad_cell(index, column, cell);
        if (decimal_comma_ && could_group(cell)) refuse_point(index, column);
        if (decimal_comma_ && is_number_with(',', cell))
            to.push_back(with_point(cell));
        else
            to.emplace_back(unguarded(cell));
    }

    void read_named_columns() {
        std::set<std::string> names;
        for (const std::size_t column : named_) {
            Column& target = table_.columns.emplace_back(Column{std::string(unguarded(header_[column]))});
            if (target.name.empty()) target.name = fmt::format("unnamed_{}", column + 1);
            if (!names.insert(target.name).second)
                fail(ErrorCode::format, "two columns are headed '{}'; rename one", target.name);
        }
        // In a few groups of columns, so that each cell is written once and each row is read only a few
        // times.
        const std::size_t group = (named_.size() / 4) + 1;
        parallel_for((named_.size() + group - 1) / group, [&](std::size_t part) {
            const auto columns = std::views::iota(part * group, std::min((part + 1) * group, named_.size()));
            for (const std::size_t i : columns) reserve_large(table_.columns[i].cells, rows_.size());
            for (std::size_t index = 0; index < rows_.size(); ++index)
                for (const std::size_t i : columns) add_text(index, named_[i], table_.columns[i].cells);
        });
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
        Axis& axis = table_.axis;
        for (const SpectralColumn& each : spectral_) {
            if (!axis.values.empty() && each.position == axis.values.back())
                fail(ErrorCode::format, "two {} are headed '{}'; each point of a spectrum must stand once",
                     layout_.file_rows.empty() ? "columns" : "rows", header_[each.column]);
            if (each.unit != first.unit || each.quantity != first.quantity)
                fail(ErrorCode::format, "the columns '{}' and '{}' differ in unit or kind; head them alike",
                     header_[first.column], header_[each.column]);
            axis.values.push_back(each.position);
        }
        const auto unit = take_statement(unit_column);
        const auto quantity = take_statement(quantity_column);
        axis.unit = unit ? unit_named(*unit) : first.unit.value_or(guess_unit(axis.values));
        if (!first.unit && !layout_.axis_title.empty()) axis = axis_in(layout_.axis_title, axis.values);
        table_.quantity = quantity ? quantity_named(*quantity) : first.quantity;
        if (table_.quantity == Quantity::unstated) table_.quantity = layout_.quantity;
        const auto odd = std::ranges::find_if(
            spectral_, [](const Heading& each) { return each.position != std::floor(each.position); });
        if (!unit && axis.unit == AxisUnit::index && odd != spectral_.end())
            fail(ErrorCode::format,
                 "{} is headed '{}', which is no wavelength in nm and no wavenumber; add a row of headings "
                 "if there is none, "
                 "name the unit, and write no thousands separators",
                 column_name(odd->column), header_[odd->column]);
    }

    double value_at(std::size_t index, std::size_t column) const {
        const std::string_view cell = rows_[index][column];
        if (decimal_comma_) refuse_point(index, column);
        const auto value = decimal_comma_ ? parse_number(with_point(cell)) : parse_number(cell);
        if (!value)
            bad_cell(index, column,
                     cell.empty() ? "the value is missing; write nan to mark it invalid"
                                  : fmt::format("'{}' is not a number; write nan to mark it invalid", cell));
        return *value;
    }

    void read_spectra() {
        if (spectral_.empty()) return;
        read_axis();
        reserve_large(table_.spectra, rows_.size() * spectral_.size());
        table_.spectra.resize(rows_.size() * spectral_.size());
        const char mark = decimal_comma_ ? ',' : '.';
        each_row(rows_.size(), [&](std::size_t index) {
            const GridRow& row = rows_[index];
            double* value = &table_.spectra[index * spectral_.size()];
            for (const SpectralColumn& each : spectral_) {
                if (!read_plain_number(row[each.column], mark, *value)) *value = value_at(index, each.column);
                ++value;
            }
        });
    }

    Layout layout_;
    const GridRow& header_;
    std::span<const GridRow> rows_;
    bool decimal_comma_ = false;
    std::vector<std::size_t> named_;
    std::vector<SpectralColumn> spectral_;
    Table table_;
};

}  // namespace

Table table_of(Grid grid) {
    return Reader(find_layout(std::move(grid))).read();
}

}  // namespace albedo::formats
