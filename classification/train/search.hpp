// Fitting and choosing a recipe's steps. Every step is fitted inside the fold that it is judged on.
#pragma once

#include <functional>
#include <vector>

#include "train/recipe.hpp"
#include "train/splits.hpp"

namespace albedo::train {

/// Preprocessing steps, then a classifier.
using Pipeline = std::vector<Step>;

struct Fitted {
    std::vector<Node> preprocessing;
    Node classifier;

    Matrix preprocess(Matrix rows) const;
    Matrix scores(const Matrix& rows) const { return apply(classifier, preprocess(rows)); }
};

Fitted fit(const Pipeline& pipeline, Samples samples);

/// Whether the recipe leaves anything to choose.
bool has_choices(const Recipe& recipe);

/// The pipeline with the least loss in cross-validation, and the first of those that tie. Steps that do
/// not suit the data are passed over. `fold_done` is called after each fold, from any thread.
Pipeline choose(const Recipe& recipe, const Grouped& data, const std::function<void()>& fold_done);

/// The rows that are wrong, or for a regression the sum of the squared errors.
double loss(const Matrix& scores, const Samples& samples);

}  // namespace albedo::train
