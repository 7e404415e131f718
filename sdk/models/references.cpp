// Joins a laboratory's reference values to measured seeds.
#include <algorithm>
#include <map>
#include <set>

#include "albedo/model.hpp"
#include "core/columns.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "train/job.hpp"

namespace albedo {
namespace {

/// What each table calls its seeds: by one name if they share one.
std::pair<std::string, std::string> id_columns(const Table& table, const Table& references) {
    const std::vector<std::string> names{"seed_id",   "seed id", "sample_id", "sample id",
                                         columns::id, "seed",    "sample"};
    for (const std::string& name : names)
        if (table.has_column(name) && references.has_column(name)) return {name, name};
    const auto first_in = [&](const Table& each, std::string_view whose) {
        const auto found =
            std::ranges::find_if(names, [&](const std::string& name) { return each.has_column(name); });
        if (found == names.end())
            fail(ErrorCode::mismatch, "{} no column to join by; call one of them: {}", whose, join(names));
        return *found;
    };
    return {first_in(table, "the measurements have"), first_in(references, "the references have")};
}

std::string cell(const Table& table, const std::string& name, std::size_t row) {
    return table.has_column(name) ? table.column(name).cells[row] : "";
}

}  // namespace

Table with_references(Table table, const Table& references, const std::string& column) {
    const Column values = concerning("the references", [&] { return references.column(column); });
    if (table.has_column(column))
        fail(ErrorCode::mismatch,
             "the measurements have a column '{}' of their own; rename that of the references", column);
    const auto [own_id, their_id] = id_columns(table, references);
    const std::string run = table.has_column("run") && references.has_column("run") ? "run" : "";
    using Key = std::pair<std::string, std::string>;
    const auto key_of = [&](const Table& each, const std::string& id, std::size_t row) {
        return Key(run.empty() ? "" : cell(each, run, row), cell(each, id, row));
    };

    std::map<Key, std::string> known;
    for (std::size_t row = 0; row < references.rows(); ++row) {
        const Key key = key_of(references, their_id, row);
        if (!values.cells[row].empty() &&
            (key.second.empty() || known.emplace(key, values.cells[row]).first->second != values.cells[row]))
            fail(ErrorCode::mismatch, "data row {} of the references has {}; correct it", row + 1,
                 key.second.empty() ? "no id" : fmt::format("a second value for '{}'", key.second));
    }

    Column joined{values.name};
    std::set<Key> used;
    std::map<std::pair<Key, std::string>, std::string> runs;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const auto found = known.find(key_of(table, own_id, row));
        joined.cells.push_back(found == known.end() ? "" : found->second);
        if (found == known.end()) continue;
        used.insert(found->first);
        // Every run numbers its seeds from the start.
        const std::string in_run = cell(table, "run", row);
        if (own_id == columns::id &&
            runs.emplace(std::pair(found->first, cell(table, train::view_column, row)), in_run)
                    .first->second != in_run)
            fail(ErrorCode::mismatch, "several runs have a seed '{}'; give the references a column 'run' too",
                 found->first.second);
    }
    if (used.empty())
        fail(ErrorCode::mismatch, "no '{}' of the references is among the measurements' '{}'", their_id,
             own_id);
    std::erase_if(known, [&](const auto& entry) { return used.contains(entry.first); });
    if (!known.empty())
        table.notes.push_back(fmt::format("{} references belong to no measured seed, such as '{}'.",
                                          known.size(), known.begin()->first.second));
    table.notes.insert(table.notes.end(), references.notes.begin(), references.notes.end());
    table.columns.push_back(std::move(joined));
    return table;
}

}  // namespace albedo
