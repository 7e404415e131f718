// What counts of a fallible classifier's labels say about a lot.
#pragma once

#include <cstddef>
#include <vector>

#include "albedo/lot.hpp"

namespace albedo::lots {

using Counts = std::vector<std::size_t>;

/// Of held-out seeds: a row for each class, and a column for each and then for `unknown`.
using Confusion = std::vector<Counts>;

/// With Wilson's interval.
Share raw_share(std::size_t count, std::size_t total);

/// For each class and then for `unknown`, which stands for seeds of no class: those are taken to be
/// recognised as such. `counts` has one for each column of the matrix.
std::vector<Share> corrected_shares(const Counts& counts, const Confusion& confusion);

/// `unread` seeds may be of any class.
Decision decide(const Counts& counts, std::size_t unread, const Confusion& confusion, std::size_t target,
                double limit);

}  // namespace albedo::lots
