#pragma once

#include <string>

#include "train/dataset.hpp"

namespace albedo::train {

/// Keeps together the views of one seed, and the rows that share a value of `column`, or without it a tray.
void assign_groups(Dataset& data, const Table& table, const std::string& column);

}  // namespace albedo::train
