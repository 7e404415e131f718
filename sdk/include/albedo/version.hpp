#pragma once

#include <string>

namespace albedo {

/// For example "0.1.0".
std::string version();

}  // namespace albedo
