// Tells how unlike the training rows a sample is, by its distances from and within their principal plane.
#pragma once

#include <vector>

#include "train/graph.hpp"

namespace albedo::train {

struct Novelty {
    Node scale;
    Node distances;

    Matrix operator()(const Matrix& rows) const { return apply(distances, apply(scale, rows)); }
};

/// Features in different units need `to_unit_deviation`; the points of a spectrum do not.
Novelty fit_novelty(const Matrix& x, bool to_unit_deviation);

/// Limits from the distances of held-out rows. Textbook limits assume normal data, and refuse many real
/// seeds.
std::vector<double> novelty_limits(const Matrix& held_out_distances);

}  // namespace albedo::train
