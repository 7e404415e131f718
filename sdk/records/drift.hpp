#pragma once

#include <span>
#include <vector>

#include "albedo/history.hpp"
#include "sdk/records/pages.hpp"

namespace albedo::records {

/// Of one instrument's records, in the order of time.
std::vector<Figure> drift_figures(std::span<const HistoryEntry> records);

}  // namespace albedo::records
