#include "albedo/table.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/resampling.hpp"
#include "core/text.hpp"

namespace albedo {
namespace {

/// An exact match comes before one in another case.
template <class Columns>
auto find_column(Columns& columns, const std::string& name) {
    const auto exact = std::ranges::find(columns, name, &Column::name);
    if (exact != columns.end()) return exact;
    return std::ranges::find(columns, lower(trim(name)),
                             [](const Column& column) { return lower(column.name); });
}

void check_row(const Table& table, std::size_t row) {
    if (row >= table.rows())
        fail(ErrorCode::usage, "row {} was asked of a table of {} rows", row, table.rows());
}

}  // namespace

std::size_t Table::rows() const {
    const std::size_t count = !columns.empty() ? columns.front().cells.size()
                                               : spectra.size() / std::max<std::size_t>(axis.size(), 1);
    if (spectra.size() != count * axis.size() ||
        std::ranges::any_of(columns, [&](const Column& each) { return each.cells.size() != count; }))
        fail(ErrorCode::usage, "the table's columns and spectra differ in their number of rows");
    return count;
}

bool Table::has_column(const std::string& name) const {
    return find_column(columns, name) != columns.end();
}

const Column& Table::column(const std::string& name) const {
    const auto found = find_column(columns, name);
    if (found != columns.end()) return *found;
    std::vector<std::string> names(columns.size());
    std::ranges::transform(columns, names.begin(), &Column::name);
    fail(ErrorCode::mismatch, "there is no column '{}'; the named columns are: {}", name,
         names.empty() ? "none" : join(names));
}

std::vector<double> Table::numbers(const std::string& name) const {
    std::vector<double> values;
    for (const std::string& cell : column(name).cells) {
        const auto value = parse_number(cell);
        if (!value)
            fail(ErrorCode::format, "data row {}, column '{}': '{}' is not a number", values.size() + 1, name,
                 cell);
        values.push_back(*value);
    }
    return values;
}

std::vector<double> Table::spectrum(std::size_t index) const {
    check_row(*this, index);
    return {row(index).begin(), row(index).end()};
}

Table Table::select(const std::vector<std::size_t>& chosen) const {
    if (!chosen.empty()) check_row(*this, std::ranges::max(chosen));
    Table result{.axis = axis, .quantity = quantity};
    for (const Column& source : columns) {
        Column& target = result.columns.emplace_back(Column{source.name});
        for (const std::size_t index : chosen) target.cells.push_back(source.cells[index]);
    }
    for (const std::size_t index : chosen)
        result.spectra.insert(result.spectra.end(), row(index).begin(), row(index).end());
    return result;
}

void Table::append(const Table& other) {
    const std::size_t before = rows();
    const std::size_t after = before + other.rows();
    if (columns.empty() && axis.size() == 0) {
        *this = other;
        return;
    }
    if (quantity != other.quantity)
        fail(ErrorCode::mismatch, "a table of {} values cannot join one of {} values; convert one first",
             quantity_name(other.quantity), quantity_name(quantity));
    if (axis != other.axis)
        fail(ErrorCode::mismatch, "a table with {} cannot join one with {}; resample one first",
             other.axis.describe(), axis.describe());
    for (const Column& source : other.columns) {
        auto target = find_column(columns, source.name);
        if (target == columns.end() || target->cells.size() > before)
            target = columns.insert(columns.end(), Column{source.name, std::vector<std::string>(before)});
        target->cells.insert(target->cells.end(), source.cells.begin(), source.cells.end());
    }
    for (Column& each : columns) each.cells.resize(after);
    spectra.insert(spectra.end(), other.spectra.begin(), other.spectra.end());
    notes.insert(notes.end(), other.notes.begin(), other.notes.end());
}

Table Table::joined(const std::vector<Table>& tables) {
    Table result;
    for (const Table& table : tables) result.append(table);
    return result;
}

Table Table::resampled(const Axis& target) const {
    const Resampler resample(axis, target);
    Table result{columns, target, quantity, {}, notes};
    for (std::size_t index = 0, count = rows(); index < count; ++index) {
        const auto values = resample(row(index));
        result.spectra.insert(result.spectra.end(), values.begin(), values.end());
    }
    return result;
}

Table Table::as(Quantity other) const {
    return {columns, axis, other,
            quantity == Quantity::unstated ? spectra : convert_values(spectra, quantity, other), notes};
}

}  // namespace albedo
