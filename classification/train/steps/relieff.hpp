#pragma once

#include "train/samples.hpp"

namespace albedo::train {

/// Kononenko's weight of each column: how much more it differs, as a share of its range, from a row's nearest
/// neighbours in each other class than from those in its own. Of many rows, an even spread takes that turn.
Row relieff_weights(const Samples& samples, Index neighbours);

}  // namespace albedo::train
