#pragma once

#include <string>
#include <vector>

#include "albedo/progress.hpp"
#include "albedo/table.hpp"
#include "train/recipe.hpp"

namespace albedo::train {

struct Job {
    Recipe recipe;
    std::string label;
    std::string group;
    std::vector<std::string> ignore;
    std::string test;
    Progress progress;
    bool regression = false;  ///< `label` is then the column of values.
};

/// Returns the bytes of a model file. The test rows take no part in fitting or choosing it, and where the
/// recipe has choices, its cross-validation repeats the whole search in each fold.
std::string train_model(const Table& table, const Job& job);

}  // namespace albedo::train
