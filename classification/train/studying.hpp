#pragma once

#include "train/dataset.hpp"
#include "train/novelty.hpp"
#include "train/study.hpp"
#include "train/validation.hpp"

namespace albedo::train {

/// Of a dataset that holds the training rows alone. `measured` is what `novelty` was fitted to.
Study make_study(const Dataset& training, const Validation& validation, const Matrix& measured,
                 const Novelty& novelty);

}  // namespace albedo::train
