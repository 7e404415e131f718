// Splits that keep each group on one side, and each class in proportion.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "train/samples.hpp"

namespace albedo::train {

struct Split {
    Indices training;
    Indices held_out;
};

/// `rule` is "every:N", the Nth group of each class and its multiples; "random:SHARE"; or empty, for no test
/// rows.
Split test_split(const Samples& data, const std::string& rule);

/// Deals the groups of each class out in turn. There are fewer folds if there are fewer groups, and a
/// single group is dealt out row by row.
std::vector<Split> folds(const Samples& data, std::size_t count);

/// About so many rows, evenly spread over each class, of which small classes keep all.
Indices thinned(const Samples& data, std::size_t count);

/// For each row, the first that has the same values.
Indices originals(const Matrix& x);

/// Numbers for the groups that arise when rows stay together that share a number in either list.
Indices merged(const Indices& groups, const Indices& others);

}  // namespace albedo::train
