#pragma once

#include <string>
#include <vector>

#include "albedo/evaluation.hpp"

namespace albedo::train {

/// What a model made of a row whose class is known.
struct Answer {
    int truth = 0;
    int best = -1;  ///< None for an invalid row.
    bool unknown = false;
    std::vector<double> probabilities;  ///< Of the first classes; the others have none.
};

Evaluation assess(const std::vector<std::string>& classes, const std::vector<Answer>& answers);

}  // namespace albedo::train
