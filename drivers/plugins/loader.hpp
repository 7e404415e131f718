#pragma once

#include <vector>

#include "drivers/registry.hpp"

namespace albedo::drivers {

/// The .so files in the folders of $ALBEDO_PLUGIN_PATH, then in the folder albedo beside this library.
/// One that fails to load is listed with its problem, under its file's name. None is ever unloaded.
std::vector<Driver> load_plugins();

}  // namespace albedo::drivers
