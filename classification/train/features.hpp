// Which of a table's named columns a model may learn from.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "albedo/table.hpp"
#include "train/samples.hpp"

namespace albedo::train {

/// The numeric columns that are no identifiers. A note names the others.
std::vector<std::string> choose_features(const Table& table, const std::set<const Column*>& excluded,
                                         std::vector<std::string>& notes);

/// Throws if a feature is the target in another form.
void refuse_giveaways(const Samples& samples, const std::vector<std::string>& features,
                      const std::string& target);

}  // namespace albedo::train
