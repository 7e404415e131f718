#include "formats/joining.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/table_file.hpp"

namespace albedo::formats {
namespace {

/// Exports round the positions, and an interferometer's laser drifts a little from day to day.
bool nearly_same(const Axis& a, const Axis& b) {
    constexpr double share_of_step = 0.02;
    if (a.size() != b.size() || a.size() < 2) return a == b;
    for (std::size_t i = 0; i < a.size(); ++i)
        if (std::abs(a.values[i] - b.values[i]) >
            share_of_step * std::abs(a.values[i] - a.values[i == 0 ? 1 : i - 1]))
            return false;
    return true;
}

Axis common_range(const std::vector<NamedTable>& parts) {
    Axis axis = parts.front().table.axis;
    for (const NamedTable& part : parts) {
        if (part.table.axis.size() == 0) continue;
        const auto range =
            concerning(part.name, [&] { return std::ranges::minmax(part.table.axis.in(axis.unit).values); });
        std::erase_if(axis.values, [&](double value) { return value < range.min || value > range.max; });
        if (axis.size() == 0)
            fail(ErrorCode::mismatch, "{} has no range in common with the others", part.name);
    }
    return axis;
}

void match_axis(Table& table, const Axis& axis, const std::string& first, bool resample,
                const std::string& advice) {
    if (table.axis == axis) return;
    const std::string described = table.axis.describe();
    const bool both = table.axis.size() > 0 && axis.size() > 0;
    if (both) {
        table.axis = table.axis.in(axis.unit);
        if (!nearly_same(table.axis, axis) && std::ranges::is_sorted(axis.values))
            table = rising(std::move(table));
    }
    if (nearly_same(table.axis, axis)) {
        table.notes.push_back(
            fmt::format("Points within 2% of a step of those of {} were taken for the same.", first));
        table.axis = axis;
    } else if (both && resample) {
        table = table.resampled(axis);
        table.notes.push_back(fmt::format("Interpolated to {}.", axis.describe()));
    } else {
        fail(ErrorCode::mismatch, "its {} differ from the {} of {}; {}", described, axis.describe(), first,
             advice);
    }
}

void match_quantity(Table& table, Quantity quantity, const std::string& first) {
    if (table.quantity == quantity) return;
    if (table.quantity == Quantity::unstated || quantity == Quantity::unstated)
        fail(ErrorCode::mismatch, "it holds {} values, and {} holds {} ones; state the kind with --quantity",
             quantity_name(table.quantity), first, quantity_name(quantity));
    table.notes.push_back(fmt::format("Converted {} to {}, which {} holds.", quantity_name(table.quantity),
                                      quantity_name(quantity), first));
    table = table.as(quantity);
}

}  // namespace

Table join_tables(std::vector<NamedTable> parts, bool resample, const std::string& advice) {
    if (parts.size() == 1) return std::move(parts.front().table);
    const Axis axis = resample ? common_range(parts) : parts.front().table.axis;
    const Quantity quantity = parts.front().table.quantity;
    Table all;
    std::vector<std::string> notes;
    std::set<std::string> said;
    std::vector<std::size_t> widths;
    for (NamedTable& part : parts) {
        Table table = std::move(part.table);
        concerning(part.name, [&] {
            match_axis(table, axis, parts.front().name, resample, advice);
            match_quantity(table, quantity, parts.front().name);
        });
        for (const std::string& note : std::exchange(table.notes, {}))
            if (said.insert(note).second) notes.push_back(part.name + ": " + note);
        widths.push_back(table.columns.size());
        all.append(table);
    }
    std::vector<std::string> narrow;
    for (std::size_t i = 0; i < parts.size(); ++i)
        if (widths[i] < all.columns.size()) narrow.push_back(parts[i].name);
    if (!narrow.empty())
        notes.push_back(fmt::format(
            "Some of the {} named columns are missing from {}{}; those cells are empty.", all.columns.size(),
            narrow.front(), narrow.size() > 1 ? fmt::format(" and {} more", narrow.size() - 1) : ""));
    all.notes = notes;
    return all;
}

}  // namespace albedo::formats
