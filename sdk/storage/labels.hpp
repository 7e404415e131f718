// The classes that users gave to a run's seeds after they were measured, a JSON line for each change.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/files.hpp"

namespace albedo::storage {

/// By the seed's id.
using Labels = std::map<std::string, std::string>;

/// Each line names its run, so that one which replaced another never inherits its labels.
Labels read_labels(const Path& path, const std::string& run);
void append_labels(const Path& path, const std::string& run, const std::vector<std::string>& seeds,
                   const std::string& label);

}  // namespace albedo::storage
