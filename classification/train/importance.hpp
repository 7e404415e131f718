// What a model's answers depend on.
#pragma once

#include <vector>

#include "train/samples.hpp"

namespace albedo::train {

/// The spectrum in `most` even stretches or fewer, and then each feature alone.
std::vector<Indices> windows_of(const Samples& samples, Index most);

/// How much the squared error of the probabilities, or of the value, grows in all when each window's columns
/// are shuffled among the rows. A count of wrong rows would not move where the classes lie far apart.
Row permutation_importance(const Graph& predictor, const Samples& held_out,
                           const std::vector<Indices>& windows);

/// From 0 for no gain to 100 for the greatest.
Row out_of_100(const Row& importance);

}  // namespace albedo::train
