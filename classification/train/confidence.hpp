#pragma once

#include "train/graph.hpp"

namespace albedo::train {

/// The gain of the softmax under which held-out rows' true classes are likeliest. As in Platt's method, a
/// little of each target goes to the other classes, so that a perfect score does not claim certainty.
double fit_gain(const Matrix& scores, const Indices& classes);

}  // namespace albedo::train
