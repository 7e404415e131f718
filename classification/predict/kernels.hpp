// The vectorised loops of prediction.
#pragma once

#include <span>

#include "predict/lanes.hpp"

namespace albedo::predict {

using Values = std::span<const double>;

/// `matrix` has a row of `in.size()` for each value of `out`.
void multiply(Values matrix, Values in, std::span<double> out);
void multiply(Values matrix, Block in, std::span<Lanes> out);

/// out[i] is the dot product of `weights` with `in` from i on.
void slide(Values weights, Values in, std::span<double> out);

/// out = (in - shift) * factor + level
void stretch(Values in, double shift, double factor, double level, std::span<double> out);

/// out[i] is the squared distance of `in` from row i of `points`.
void separate(Values points, Values in, std::span<double> out);
void separate(Values points, Block in, std::span<Lanes> out);

/// out = exp(factor * in), for products that are not above 0.
void decay(Values in, double factor, std::span<double> out);

double sum(Values values);
Lanes sum(Block values);

double dot(Values a, Values b);
Lanes dot(Block a, Block b);

}  // namespace albedo::predict
