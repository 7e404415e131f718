#include "train/dataset.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "core/columns.hpp"
#include "core/fail.hpp"
#include "core/names.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "train/features.hpp"
#include "train/groups.hpp"

namespace albedo::train {
namespace {

using Notes = std::vector<std::string>;

enum class FeatureSet { spectral, shape, all };
constexpr Names<FeatureSet, 3> feature_sets{"set of features", {"spectral", "shape", "all"}};

void choose_input(schema::InputT& input, const Table& table, const Job& job, Notes& notes) {
    std::set<const Column*> excluded{&table.column(job.label)};
    if (!job.group.empty()) excluded.insert(&table.column(job.group));
    for (const std::string& name : job.ignore) excluded.insert(&table.column(name));
    const FeatureSet set = feature_sets.parse(job.recipe.features);
    const Axis axis = set == FeatureSet::shape ? Axis() : table.axis;
    input.axis_unit = unit_name(axis.unit);
    input.axis = axis.values;
    input.quantity = quantity_name(table.quantity);
    if (set != FeatureSet::spectral || axis.size() == 0)
        input.features = choose_features(table, excluded, notes);
    if (input.features.empty() && axis.size() == 0)
        fail(ErrorCode::training, "the table has {}no numeric columns to learn from",
             table.axis.size() == 0 ? "no spectra and " : "");
}

Matrix values_of(const Table& table, const schema::InputT& input) {
    Matrix x(table.rows(), input.axis.size() + input.features.size());
    Index column = std::ssize(input.axis);
    if (column > 0) x.leftCols(column) = spectra_of(table);
    for (const std::string& name : input.features)
        x.col(column++) = Eigen::VectorXd::Map(table.numbers(name).data(), x.rows());
    return x;
}

std::vector<std::size_t> usable_rows(const Table& table, const Matrix& x, const Column& labels,
                                     Notes& notes) {
    const Column* flags = table.has_column("flag") ? &table.column("flag") : nullptr;
    std::vector<std::size_t> usable;
    std::map<std::string, std::vector<std::size_t>> left_out;
    for (std::size_t row = 0; row < labels.cells.size(); ++row) {
        if (labels.cells[row].empty())
            left_out["no label"].push_back(row);
        else if (flags && (flags->cells[row] == "empty" || flags->cells[row] == "unchanged"))
            left_out["the flag " + flags->cells[row]].push_back(row);
        else if (!x.row(static_cast<Eigen::Index>(row)).allFinite())
            left_out["invalid values"].push_back(row);
        else
            usable.push_back(row);
    }
    for (const auto& [reason, rows] : left_out)
        notes.push_back(fmt::format("Left out {} rows with {}; the first is data row {}.", rows.size(),
                                    reason, rows.front() + 1));
    return usable;
}

std::vector<std::string> distinct(const Column& column, const std::vector<std::size_t>& rows) {
    std::set<std::string> values;
    for (const std::size_t row : rows)
        if (!column.cells[row].empty()) values.insert(column.cells[row]);
    return {values.begin(), values.end()};
}

void assign_values(Dataset& data, const Table& table, const std::string& name,
                   const std::vector<std::size_t>& rows) {
    const std::vector<std::string>& cells = table.column(name).cells;
    for (const std::size_t row : rows)
        if (!std::isfinite(data.samples.values.emplace_back(parse_number(cells[row]).value_or(not_a_number))))
            fail(ErrorCode::training,
                 "data row {} has '{}' in column '{}', and no number; correct it, or leave the cell empty",
                 row + 1, cells[row], name);
    if (std::ranges::adjacent_find(data.samples.values, std::not_equal_to()) == data.samples.values.end())
        fail(ErrorCode::training, "column '{}' needs different values in its usable rows. {}", name,
             join(data.notes, " "));
    data.samples.classes.resize(rows.size());
    data.samples.class_count = 1;
}

void check_classes(const Dataset& data, const std::string& label) {
    if (data.class_names.size() < 2)
        fail(ErrorCode::training, "column '{}' has {} classes in its usable rows, and two are needed. {}",
             label, data.class_names.size(), join(data.notes, " "));
    std::map<std::string, std::string> spellings;
    for (int index = 0; const std::string& name : data.class_names) {
        if (name == "unknown" || name == "invalid")
            fail(ErrorCode::training,
                 "a class cannot be called '{}', which is a verdict of the model; rename it", name);
        if (const auto [other, fresh] = spellings.emplace(lower(name), name); !fresh && name.size() > 2)
            fail(ErrorCode::training,
                 "the classes '{}' and '{}' differ only in case; spell them alike, or rename one",
                 other->second, name);
        if (std::ranges::count(data.samples.classes, index++) < 2)
            fail(ErrorCode::training,
                 "class '{}' of column '{}' has only one row; measure more, or remove it", name, label);
    }
}

}  // namespace

Matrix spectra_of(const Table& table) {
    return Matrix::Map(table.spectra.data(), static_cast<Eigen::Index>(table.rows()), std::ssize(table.axis));
}

Conditions conditions_of(const Table& table, const std::optional<std::vector<std::size_t>>& rows) {
    std::vector<std::size_t> all(table.rows());
    std::iota(all.begin(), all.end(), 0);
    Conditions conditions;
    std::vector<std::string> names(columns::conditions.begin(), columns::conditions.end());
    names.emplace_back(view_column);
    for (const std::string& name : names) {
        if (!table.has_column(name)) continue;
        const std::vector<std::string> values = distinct(table.column(name), rows.value_or(all));
        if (values.size() > 1 && name != columns::instrument && name != view_column)
            fail(ErrorCode::mismatch, "the rows differ in their {} ({}); use one kind", name, join(values));
        conditions.push_back(
            std::make_unique<schema::ConditionT>(schema::ConditionT{.name = name, .values = values}));
    }
    return conditions;
}

Dataset make_dataset(const Table& table, const Job& job) {
    Dataset data{.notes = table.notes};
    const Column& labels = table.column(job.label);
    choose_input(data.input, table, job, data.notes);
    const Matrix x = values_of(table, data.input);
    const std::vector<std::size_t>& rows = data.rows = usable_rows(table, x, labels, data.notes);
    data.samples.x = x(rows, Eigen::all);
    if (!data.input.axis.empty()) data.samples.axis = table.axis;
    if (job.regression) {
        assign_values(data, table, job.label, rows);
    } else {
        data.class_names = distinct(labels, rows);
        data.samples.class_count = static_cast<int>(data.class_names.size());
        for (const std::size_t row : rows)
            data.samples.classes.push_back(static_cast<int>(
                std::ranges::lower_bound(data.class_names, labels.cells[row]) - data.class_names.begin()));
        check_classes(data, labels.name);
    }
    refuse_giveaways(data.samples, data.input.features, labels.name);
    assign_groups(data, table, job.group);
    data.input.conditions = conditions_of(table, rows);
    return data;
}

}  // namespace albedo::train
