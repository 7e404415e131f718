#include "train/splits.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <set>
#include <string_view>
#include <unordered_map>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace albedo::train {
namespace {

/// A group counts for the class of its first row.
std::vector<std::vector<int>> groups_by_class(const Grouped& data) {
    std::vector<std::vector<int>> lists(data.samples.class_count);
    std::set<int> seen;
    for (std::size_t row = 0; row < data.groups.size(); ++row)
        if (seen.insert(data.groups[row]).second)
            lists[data.samples.classes[row]].push_back(data.groups[row]);
    return lists;
}

Split hold_out(const Grouped& data, const std::set<int>& groups) {
    Split split;
    for (int row = 0; row < std::ssize(data.groups); ++row)
        (groups.contains(data.groups[row]) ? split.held_out : split.training).push_back(row);
    return split;
}

}  // namespace

Grouped Grouped::select(const Rows& rows) const {
    Grouped part{Samples{samples.x(rows, Eigen::all), samples.axis, {}, samples.class_count}};
    for (const int row : rows) {
        part.samples.classes.push_back(samples.classes[row]);
        if (!samples.values.empty()) part.samples.values.push_back(samples.values[row]);
        part.groups.push_back(groups[row]);
    }
    return part;
}

Split test_split(const Grouped& data, const std::string& rule) {
    if (rule.empty()) return hold_out(data, {});
    const std::vector<std::string> parts = split(rule, ':');
    const double number = parts.size() == 2 ? parse_number(parts[1]).value_or(0) : 0;
    const bool every = parts[0] == "every" && number >= 2 && number < 1e9 && number == std::floor(number);
    if (!every && !(parts[0] == "random" && number > 0 && number < 1))
        fail(ErrorCode::usage, "the test rule '{}' is not like every:3 or random:0.3", rule);

    // The engine's output is fixed by the standard, and that of std::shuffle is not.
    std::mt19937_64 random(1);
    std::set<int> chosen;
    for (std::vector<int>& groups : groups_by_class(data)) {
        if (every) {
            for (auto i = static_cast<std::size_t>(number); i <= groups.size();
                 i += static_cast<std::size_t>(number))
                chosen.insert(groups[i - 1]);
            continue;
        }
        for (auto left = std::lround(number * static_cast<double>(groups.size()));
             left > 0 && groups.size() > 1; --left) {
            std::swap(groups[random() % groups.size()], groups.back());
            chosen.insert(groups.back());
            groups.pop_back();
        }
    }
    if (chosen.empty())
        fail(ErrorCode::training, "there are too few rows or groups for '{}' to pick any", rule);
    return hold_out(data, chosen);
}

std::vector<Split> folds(const Grouped& data, std::size_t count) {
    std::vector<std::set<int>> dealt(count);
    std::size_t turn = 0;
    for (const auto& groups : groups_by_class(data))
        for (const int group : groups) dealt[turn++ % count].insert(group);
    if (turn < 2)
        fail(ErrorCode::training, "there are too few rows or groups to cross-validate; measure more");
    std::vector<Split> splits;
    for (std::size_t fold = 0; fold < std::min(count, turn); ++fold)
        splits.push_back(hold_out(data, dealt[fold]));
    return splits;
}

std::size_t join_duplicates(Grouped& data) {
    const Matrix& x = data.samples.x;
    std::vector<int> parent(std::ranges::max(data.groups) + 1);
    std::iota(parent.begin(), parent.end(), 0);
    const auto root = [&](int group) {
        while (parent[group] != group) group = parent[group] = parent[parent[group]];
        return group;
    };
    std::unordered_map<std::string_view, int> first_group;
    for (Eigen::Index row = 0; row < x.rows(); ++row) {
        const std::string_view bytes(reinterpret_cast<const char*>(&x(row, 0)), x.cols() * sizeof(double));
        parent[root(data.groups[row])] = root(first_group.emplace(bytes, data.groups[row]).first->second);
    }
    std::ranges::transform(data.groups, data.groups.begin(), root);
    return data.groups.size() - first_group.size();
}

}  // namespace albedo::train
