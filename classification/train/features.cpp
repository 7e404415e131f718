#include "train/features.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/columns.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "train/algebra.hpp"

namespace albedo::train {
namespace {

/// Also with thousands separators, a no-break space among them.
bool looks_numeric(const std::string& cell) {
    return parse_number(cell) ||
           (!cell.empty() &&
            cell.find_first_not_of("0123456789,.' \xC2\xA0\xE2\x80\xAF") == std::string::npos);
}

/// Its last word says so, or its values count up or down, or use each number of a range once, as no
/// measurement does.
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
    if (values.size() <= 2 || !std::ranges::all_of(values, whole)) return false;
    const std::set<double> distinct(values.begin(), values.end());
    const auto count = static_cast<double>(values.size());
    return (count >= 20 && distinct.size() == values.size() &&
            *distinct.rbegin() - *distinct.begin() < 1.5 * count) ||
           (std::ranges::adjacent_find(values, std::greater_equal()) == values.end() ||
            std::ranges::adjacent_find(values, std::less_equal()) == values.end());
}

/// Its few values each belong to one class, bar a slip in a hundred.
bool is_code(const Row& column, const Samples& samples) {
    const auto most_values =
        std::min<std::size_t>(samples.classes.size() / 5, std::size_t{10} * samples.class_count);
    std::map<double, std::map<int, int>> counts;
    for (Index row = 0; row < column.size() && counts.size() <= most_values; ++row)
        ++counts[column(row)][samples.classes[row]];
    double agreeing = 0;
    std::set<int> named;
    for (const auto& [value, classes] : counts) {
        const auto commonest =
            std::ranges::max_element(classes, {}, [](const auto& entry) { return entry.second; });
        named.insert(commonest->first);
        agreeing += commonest->second;
    }
    return counts.size() <= most_values && named.size() > 1 &&
           agreeing >= 0.99 * static_cast<double>(column.size());
}

/// All but a ten-thousandth of its variance follows from the class, or in a straight line from the value.
bool follows_target(const Row& column, const Samples& samples) {
    const Row own = column.array() - column.mean();
    const Matrix targets = samples.regression() ? centred(samples.targets()) : samples.targets();
    const double explained = (own * targets).cwiseAbs2().cwiseQuotient(targets.colwise().squaredNorm()).sum();
    return column.minCoeff() < column.maxCoeff() && column.size() >= Index{5} * samples.class_count &&
           explained > (1 - 1e-4) * own.squaredNorm();
}

}  // namespace

std::vector<std::string> choose_features(const Table& table, const std::set<const Column*>& excluded,
                                         std::vector<std::string>& notes) {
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
        const std::string name = lower(column.name);
        const bool own =
            std::ranges::count(columns::conditions, name) + std::ranges::count(columns::bookkeeping, name) >
            0;
        (numeric && !own && !is_identifier(column.name, values) ? features : set_aside)
            .push_back(column.name);
    }
    if (!set_aside.empty()) notes.push_back("Set aside as identifiers or text: " + join(set_aside) + ".");
    return features;
}

void refuse_giveaways(const Samples& samples, const std::vector<std::string>& features,
                      const std::string& target) {
    for (Index index = std::ssize(samples.axis); const std::string& name : features) {
        const Row column = samples.x.col(index++);
        if (follows_target(column, samples) || (!samples.regression() && is_code(column, samples)))
            fail(ErrorCode::training,
                 "column '{0}' gives the answer away: its value follows from '{1}' as that of no measurement "
                 "would, so a "
                 "model would look better than it is. Leave it out with --ignore '{0}'",
                 name, target);
    }
}

}  // namespace albedo::train
