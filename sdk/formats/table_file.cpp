#include "formats/table_file.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "formats/joining.hpp"

namespace albedo::formats {
namespace {

std::string names_of(const std::vector<TableBlock>& blocks) {
    constexpr std::size_t most = 30;
    std::vector<std::string> names;
    for (const TableBlock& block : std::span(blocks).first(std::min(blocks.size(), most)))
        names.push_back(block.name);
    return join(names) + (blocks.size() > most ? " and more" : "");
}

}  // namespace

TableFile TableFile::of(Table table) {
    TableFile file;
    file.blocks.push_back({"spectra", std::move(table)});
    return file;
}

const TableBlock* TableFile::find(const std::string& name) const {
    auto found = std::ranges::find(blocks, name, &TableBlock::name);
    if (found == blocks.end())
        found =
            std::ranges::find(blocks, lower(name), [](const TableBlock& each) { return lower(each.name); });
    return found == blocks.end() ? nullptr : &*found;
}

Table TableFile::table(const std::string& block) && {
    const TableBlock* named = find(block);
    if (!block.empty() && !named)
        fail(ErrorCode::usage, "it has no block '{}', only {}", block, names_of(blocks));
    std::vector<NamedTable> parts;
    for (TableBlock& each : blocks)
        if (block.empty() ? each.chosen : &each == named) parts.push_back({each.name, std::move(each.table)});
    const std::string advice =
        fmt::format("name one of its blocks ({}) with convert --block", names_of(blocks));
    if (parts.empty()) fail(ErrorCode::usage, "it is not clear which data is meant; {}", advice);
    if (block.empty() && parts.size() < blocks.size())
        about.notes.push_back(fmt::format("Took the block {} of {}.", parts.front().name, names_of(blocks)));
    if (parts.size() > 1)
        for (NamedTable& part : parts) {
            if (part.table.columns.empty()) add_column(part.table, "block", part.name);
            part.name = "block " + part.name;
        }
    Table result = join_tables(std::move(parts), false, advice);
    result.notes.insert(result.notes.begin(), about.notes.begin(), about.notes.end());
    return result;
}

Table spectra_on(Axis axis, Quantity quantity, std::vector<double> values) {
    if (axis.size() == 0 || values.empty()) fail(ErrorCode::format, "it has a spectrum without points");
    if (!std::ranges::all_of(axis.values, [](double value) { return std::isfinite(value); }))
        fail(ErrorCode::format, "a spectrum's axis is damaged; copy or export the file again");
    return {{}, std::move(axis), quantity, std::move(values)};
}

std::vector<double> evenly_spaced(double first, double last, std::size_t count) {
    std::vector<double> values(count, first);
    const double step = (last - first) / std::max(static_cast<double>(count) - 1, 1.0);
    for (std::size_t i = 1; i < count; ++i)
        values[i] = i + 1 < count ? first + step * static_cast<double>(i) : last;
    return values;
}

void state_ratio(Table& table, Quantity fraction) {
    // Noise at the ends of a range can lift a few points of a fraction far above 1.
    const bool percent = quantile(table.spectra, 0.9) > 2;
    const Quantity scaled =
        fraction == Quantity::reflectance ? Quantity::percent : Quantity::percent_transmittance;
    table.quantity = percent ? scaled : fraction;
    if (percent)
        table.notes.push_back(fmt::format("By its size, the {} is in percent.", quantity_name(fraction)));
}

void add_column(Table& table, const std::string& name, const std::string& cell) {
    if (!table.has_column(name))
        table.columns.insert(table.columns.begin(), {name, std::vector(table.rows(), cell)});
}

Table rising(Table table) {
    if (std::ranges::is_sorted(table.axis.values)) return table;
    std::vector<std::size_t> order(table.axis.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t point) { return table.axis.values[point]; });
    const auto sort = [&](std::span<double> values) {
        const std::vector before(values.begin(), values.end());
        std::ranges::transform(order, values.begin(), [&](std::size_t point) { return before[point]; });
    };
    sort(table.axis.values);
    for (std::size_t row = 0, rows = table.rows(); row < rows; ++row)
        sort(std::span(table.spectra).subspan(row * order.size(), order.size()));
    return table;
}

}  // namespace albedo::formats
