#pragma once

#include <memory>
#include <vector>

#include "drivers/open/link.hpp"
#include "drivers/parts.hpp"

namespace albedo::drivers {

/// An LED controller with the open protocol as the light of a rig. The camera's exposure signal goes to its
/// trigger line. `link` outlives it.
std::unique_ptr<Lamp> make_open_lamp(Link& link, std::vector<Led> leds);

}  // namespace albedo::drivers
