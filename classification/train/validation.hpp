// Estimates that no choice has seen: the whole search is repeated without each fold of the rows.
#pragma once

#include <map>
#include <vector>

#include "train/job.hpp"
#include "train/search.hpp"

namespace albedo::train {

/// A model of all rows, and the scores that each row got while it was held out, times their model's gain.
struct Validated {
    Learnt learnt;
    const Pipeline* chosen = nullptr;
    Matrix held_out;
};

struct Validation {
    Validated saved;
    std::map<std::size_t, Validated> routes;  ///< If the recipe compares them: those that suit every fold.
    std::vector<Trial> trials;
    Row importance;  ///< For a study: of each of `importance_windows`.
    std::vector<double> permuted;
};

std::vector<Indices> importance_windows(const Samples& samples);

Validation validate(const Job& job, const Samples& samples);

}  // namespace albedo::train
