#pragma once

#include <string>
#include <vector>

#include "albedo/progress.hpp"
#include "train/recipe.hpp"

namespace albedo::train {

/// The column that says which side of a seed was measured.
inline constexpr const char* view_column = "view";

struct Job {
    Recipe recipe;
    std::string label;
    std::string group;
    std::vector<std::string> ignore;
    std::string test;
    Progress progress;
    bool regression = false;  ///< `label` is then the column of values.
    bool study = false;       ///< Also works out what only a report shows.
};

}  // namespace albedo::train
