#include "train/splits.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <string_view>
#include <unordered_map>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "train/random.hpp"

namespace albedo::train {
namespace {

/// A group counts for the class of its first row.
std::vector<std::vector<int>> groups_by_class(const Samples& data) {
    std::vector<std::vector<int>> lists(data.class_count);
    std::set<int> seen;
    for (std::size_t row = 0; row < data.groups.size(); ++row)
        if (seen.insert(data.groups[row]).second) lists[data.classes[row]].push_back(data.groups[row]);
    return lists;
}

Split hold_out(const Samples& data, const std::set<int>& groups) {
    Split split;
    for (int row = 0; row < std::ssize(data.groups); ++row)
        (groups.contains(data.groups[row]) ? split.held_out : split.training).push_back(row);
    return split;
}

}  // namespace

Split test_split(const Samples& data, const std::string& rule) {
    if (rule.empty()) return hold_out(data, {});
    const std::vector<std::string> parts = split(rule, ':');
    const double number = parts.size() == 2 ? parse_number(parts[1]).value_or(0) : 0;
    const bool every = parts[0] == "every" && number >= 2 && number < 1e9 && number == std::floor(number);
    if (!every && !(parts[0] == "random" && number > 0 && number < 1))
        fail(ErrorCode::usage, "the test rule '{}' is not like every:3 or random:0.3", rule);

    Random random;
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
            std::swap(groups[random.below(groups.size())], groups.back());
            chosen.insert(groups.back());
            groups.pop_back();
        }
    }
    if (chosen.empty())
        fail(ErrorCode::training, "there are too few rows or groups for '{}' to pick any", rule);
    return hold_out(data, chosen);
}

std::vector<Split> folds(const Samples& data, std::size_t count) {
    std::vector<std::set<int>> dealt(count);
    std::size_t turn = 0;
    for (const auto& groups : groups_by_class(data))
        for (const int group : groups) dealt[turn++ % count].insert(group);
    if (data.groups.size() < 2)
        fail(ErrorCode::training, "there are too few rows or groups to cross-validate; measure more");
    if (turn < 2) {
        Samples apart = data;
        apart.groups = counting(data.x.rows());
        return folds(apart, count);
    }
    std::vector<Split> splits;
    splits.reserve(count);
    for (std::size_t fold = 0; fold < std::min(count, turn); ++fold)
        splits.push_back(hold_out(data, dealt[fold]));
    return splits;
}

Indices thinned(const Samples& data, std::size_t count) {
    constexpr std::size_t fewest = 20;
    Indices kept;
    for (const Indices& rows : data.rows_by_class()) {
        const std::size_t wanted =
            std::min(std::max(rows.size() * count / data.classes.size(), fewest), rows.size());
        for (std::size_t i = 0; i < wanted; ++i) kept.push_back(rows[i * rows.size() / wanted]);
    }
    std::ranges::sort(kept);
    return kept;
}

Indices originals(const Matrix& x) {
    std::unordered_map<std::string_view, int> seen;
    Indices firsts;
    for (int row = 0; row < x.rows(); ++row) {
        const std::string_view bytes(reinterpret_cast<const char*>(&x(row, 0)), x.cols() * sizeof(double));
        firsts.push_back(seen.emplace(bytes, row).first->second);
    }
    return firsts;
}

Indices merged(const Indices& groups, const Indices& others) {
    Indices parent = counting(std::ranges::max(groups) + 1);
    const auto root = [&](int group) {
        while (parent[group] != group) group = parent[group] = parent[parent[group]];
        return group;
    };
    std::unordered_map<int, int> first_group;
    for (std::size_t row = 0; row < groups.size(); ++row)
        parent[root(groups[row])] = root(first_group.emplace(others[row], groups[row]).first->second);
    Indices result(groups.size());
    std::ranges::transform(groups, result.begin(), root);
    return result;
}

}  // namespace albedo::train
