#pragma once

#include <vector>

#include "albedo/seed.hpp"
#include "imaging/objects.hpp"

namespace albedo::imaging {

/// Takes out and returns the objects that are no seeds: dust, fibres, cards, and what lies within another.
std::vector<Object> sieve(std::vector<Object>& objects, const SeedOptions& options, bool sizes_in_mm);

}  // namespace albedo::imaging
