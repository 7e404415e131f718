#include "train/groups.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/columns.hpp"
#include "core/fail.hpp"
#include "train/splits.hpp"

namespace albedo::train {
namespace {

/// An empty cell is a group of its own. Seeds are often numbered afresh in each class.
Indices number_groups(const Dataset& data, const Column& column, bool within_class) {
    std::map<std::pair<int, std::string>, int> firsts;
    Indices groups;
    for (int index = 0; const std::size_t row : data.rows) {
        const std::pair key(within_class ? data.samples.classes[index] : 0, column.cells[row]);
        groups.push_back(key.second.empty() ? index : firsts.emplace(key, index).first->second);
        ++index;
    }
    return groups;
}

bool has_views(const Table& table) {
    return std::ranges::any_of(std::array{view_column, "side", "face"}, [&](const char* name) {
        return table.has_column(name) &&
               std::ranges::adjacent_find(table.column(name).cells, std::not_equal_to()) !=
                   table.column(name).cells.end();
    });
}

/// Every run numbers its seeds from the start, so its ids mean the same seed only across views.
const Column* seed_names(const Table& table) {
    for (const char* name : {"seed_id", "seed id", "kernel_id", "sample_id", "sample id", "seed", "kernel"})
        if (table.has_column(name)) return &table.column(name);
    return table.has_column(columns::id) && (has_views(table) || !table.has_column("run"))
               ? &table.column(columns::id)
               : nullptr;
}

/// Gives a note or an error in place of that, if it would leave a class in one group.
void keep_together(Dataset& data, const Column& column, bool within_class, bool demanded) {
    Samples& samples = data.samples;
    const Indices groups = merged(samples.groups, number_groups(data, column, within_class));
    std::vector<std::set<int>> groups_of_class(samples.class_count);
    for (std::size_t row = 0; row < groups.size(); ++row)
        groups_of_class[samples.classes[row]].insert(groups[row]);
    const auto alone = std::ranges::find(groups_of_class, 1U, &std::set<int>::size);
    if (alone == groups_of_class.end()) {
        if (std::set(groups.begin(), groups.end()).size() <
            std::set(samples.groups.begin(), samples.groups.end()).size())
            data.notes.push_back(fmt::format("Rows with the same '{}' stayed together.", column.name));
        samples.groups = groups;
        return;
    }
    const std::string rows_meant =
        samples.regression() ? "the table"
                             : fmt::format("class '{}'", data.class_names[alone - groups_of_class.begin()]);
    if (demanded)
        fail(ErrorCode::training,
             "all of {} has one value of '{}', so it cannot be validated with its groups kept together; "
             "measure a "
             "second group",
             rows_meant, column.name);
    if (!samples.regression())
        data.notes.push_back(
            fmt::format("All of {0} has a single {1}, so class and {1} cannot be told apart and the accuracy "
                        "may be too high. "
                        "Measure two or more for each class.",
                        rows_meant, column.name));
}

}  // namespace

void assign_groups(Dataset& data, const Table& table, const std::string& column) {
    data.samples.groups = counting(data.samples.x.rows());
    const Column* seeds = seed_names(table);
    if (seeds) keep_together(data, *seeds, true, false);
    if (!seeds && column.empty() && has_views(table))
        data.notes.emplace_back(
            "The table has several views, but no seed_id. If one seed has several rows, name its column with "
            "--group, "
            "or the accuracy will be too high.");
    if (!column.empty() || table.has_column(columns::tray))
        keep_together(data, table.column(column.empty() ? columns::tray : column), false, !column.empty());
}

}  // namespace albedo::train
