// Tells how unlike the training rows a sample is, by its distances from and within their principal plane.
#pragma once

#include <vector>

#include "train/samples.hpp"

namespace albedo::train {

struct Novelty {
    Graph graph;
    Row limits;
    Matrix held_out;  ///< Each training row's distances from a plane that was fitted without it.

    std::vector<bool> beyond(const Matrix& distances) const;
};

/// The limits come from held-out rows. Textbook limits assume normal data, and refuse many real seeds.
/// Features in different units need `to_unit_deviation`; the points of a spectrum do not.
Novelty fit_novelty(const Samples& samples, bool to_unit_deviation);

}  // namespace albedo::train
