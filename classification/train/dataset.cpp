#include "train/dataset.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "core/columns.hpp"
#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"

namespace albedo::train {
namespace {

using Notes = std::vector<std::string>;

/// Also with thousands separators, a no-break space among them.
bool looks_numeric(const std::string& cell) {
    return parse_number(cell) ||
           (!cell.empty() &&
            cell.find_first_not_of("0123456789,.' \xC2\xA0\xE2\x80\xAF") == std::string::npos);
}

/// Its last word says so, or its values count up or down as no measurement does.
bool is_identifier(const std::string& name, const std::vector<double>& values) {
    static const std::set<std::string> words{"",       "id",      "index",   "idx",    "no",        "nr",
                                             "number", "num",     "#",       "sample", "seed",      "row",
                                             "tray",   "capture", "lot",     "batch",  "replicate", "rep",
                                             "time",   "date",    "trigger", "x",      "y"};
    std::string text = lower(name);
    if (text.ends_with('.')) text.pop_back();
    if (words.contains(text.substr(text.find_last_of(" _.-") + 1)) || text.starts_with("unnamed") ||
        name.ends_with("ID") || name.ends_with("Id"))
        return true;
    const auto whole = [](double value) { return value == std::floor(value); };
    return values.size() > 2 && std::ranges::all_of(values, whole) &&
           (std::ranges::adjacent_find(values, std::greater_equal()) == values.end() ||
            std::ranges::adjacent_find(values, std::less_equal()) == values.end());
}

std::vector<std::string> choose_features(const Table& table, const Job& job, Notes& notes) {
    std::set<const Column*> excluded{&table.column(job.label)};
    if (!job.group.empty()) excluded.insert(&table.column(job.group));
    for (const std::string& name : job.ignore) excluded.insert(&table.column(name));
    if (table.axis.size() > 0) return {};

    std::vector<std::string> features;
    std::vector<std::string> set_aside;
    for (const Column& column : table.columns) {
        if (excluded.contains(&column)) continue;
        std::vector<double> values;
        for (const std::string& cell : column.cells)
            if (const auto value = parse_number(cell)) values.push_back(*value);
        // A column of numbers that are written in another way is then refused, and not taken for text.
        const bool numeric =
            std::ranges::count_if(column.cells, looks_numeric) * 2 > std::ssize(column.cells);
        const bool is_feature = numeric && !is_identifier(column.name, values);
        (is_feature ? features : set_aside).push_back(column.name);
    }
    if (!set_aside.empty()) notes.push_back("Set aside as identifiers or text: " + join(set_aside) + ".");
    if (features.empty())
        fail(ErrorCode::training, "the table has no spectra and no numeric columns to learn from");
    return features;
}

Matrix values_of(const Table& table, const std::vector<std::string>& features) {
    if (features.empty()) return spectra_of(table);
    Matrix x(table.rows(), features.size());
    for (Eigen::Index column = 0; const std::string& name : features)
        x.col(column++) = Eigen::Map<const Eigen::VectorXd>(table.numbers(name).data(), x.rows());
    return x;
}

std::vector<std::size_t> usable_rows(const Matrix& x, const Column& labels, Notes& notes) {
    std::vector<std::size_t> usable;
    std::map<std::string, std::vector<std::size_t>> left_out;
    for (std::size_t row = 0; row < labels.cells.size(); ++row) {
        if (labels.cells[row].empty())
            left_out["no label"].push_back(row);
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

/// An empty cell is a group of its own.
std::vector<int> number_groups(const Column& column, const std::vector<std::size_t>& rows) {
    std::map<std::string, int> numbers;
    std::vector<int> groups;
    int count = 0;
    for (const std::size_t row : rows) {
        const std::string& cell = column.cells[row];
        const int number = cell.empty() ? count : numbers.emplace(cell, count).first->second;
        groups.push_back(number);
        count += number == count ? 1 : 0;
    }
    return groups;
}

void assign_groups(Dataset& data, const Table& table, const Job& job, const std::vector<std::size_t>& rows) {
    data.groups.resize(rows.size());
    std::iota(data.groups.begin(), data.groups.end(), 0);
    if (job.group.empty() && !table.has_column(columns::tray)) return;

    const Column& column = table.column(job.group.empty() ? columns::tray : job.group);
    const std::vector<int> groups = number_groups(column, rows);
    std::vector<std::set<int>> groups_of_class(data.samples.class_count);
    for (std::size_t row = 0; row < rows.size(); ++row)
        groups_of_class[data.samples.classes[row]].insert(groups[row]);
    const auto alone = std::ranges::find(groups_of_class, 1U, &std::set<int>::size);
    if (alone == groups_of_class.end()) {
        data.groups = groups;
        data.notes.push_back(fmt::format("Rows with the same '{}' stayed together.", column.name));
        return;
    }
    const std::string rows_meant =
        job.regression ? "the table"
                       : fmt::format("class '{}'", data.class_names[alone - groups_of_class.begin()]);
    if (!job.group.empty())
        fail(ErrorCode::training,
             "all of {} has one value of '{}', so it cannot be validated with its groups "
             "kept together; measure a second group",
             rows_meant, column.name);
    if (job.regression) return;
    data.notes.push_back(
        fmt::format("All of {} lay on a single tray, so class and tray cannot be told apart and "
                    "the accuracy may be too high. Measure two or more trays of each class.",
                    rows_meant));
}

}  // namespace

Matrix spectra_of(const Table& table) {
    return Matrix::Map(table.spectra.data(), static_cast<Eigen::Index>(table.rows()), std::ssize(table.axis));
}

Conditions conditions_of(const Table& table, const std::optional<std::vector<std::size_t>>& rows) {
    std::vector<std::size_t> all(table.rows());
    std::iota(all.begin(), all.end(), 0);
    Conditions conditions;
    for (const std::string name : columns::conditions) {
        if (!table.has_column(name)) continue;
        const std::vector<std::string> values = distinct(table.column(name), rows.value_or(all));
        if (values.size() > 1 && name != columns::instrument)
            fail(ErrorCode::mismatch, "the rows differ in their {} ({}); use one kind", name, join(values));
        conditions.push_back(
            std::make_unique<schema::ConditionT>(schema::ConditionT{.name = name, .values = values}));
    }
    return conditions;
}

Dataset make_dataset(const Table& table, const Job& job) {
    Dataset data{.notes = table.notes};
    const Column& labels = table.column(job.label);
    data.input.axis_unit = unit_name(table.axis.unit);
    data.input.axis = table.axis.values;
    data.input.quantity = quantity_name(table.quantity);
    data.input.features = choose_features(table, job, data.notes);

    const Matrix x = values_of(table, data.input.features);
    const std::vector<std::size_t> rows = usable_rows(x, labels, data.notes);
    data.samples.x = x(rows, Eigen::all);
    data.samples.axis = table.axis;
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
    assign_groups(data, table, job, rows);
    data.input.conditions = conditions_of(table, rows);
    return data;
}

}  // namespace albedo::train
