// Splits that keep each group on one side, and each class in proportion.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "train/steps.hpp"

namespace albedo::train {

using Rows = std::vector<int>;

struct Split {
    Rows training;
    Rows held_out;
};

/// Samples, with a group number for each.
struct Grouped {
    Samples samples;
    std::vector<int> groups;

    Grouped select(const Rows& rows) const;
};

/// `rule` is "every:N", the Nth group of each class and its multiples; "random:SHARE"; or empty, for no test
/// rows.
Split test_split(const Grouped& data, const std::string& rule);

/// Deals the groups of each class out in turn. There are fewer folds if there are fewer groups.
std::vector<Split> folds(const Grouped& data, std::size_t count);

/// Joins the groups of rows that have the same values, and returns how many rows repeat an earlier one.
std::size_t join_duplicates(Grouped& data);

}  // namespace albedo::train
