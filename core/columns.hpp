// Column names that have a meaning in any table.
#pragma once

#include <array>

namespace albedo::columns {

inline constexpr const char* id = "id";

/// The user's own class of a sample.
inline constexpr const char* label = "label";

/// Seeds that were measured together, and so stay on one side of a split.
inline constexpr const char* tray = "tray";

/// How a spectrum was measured. A model records these, and compares its input with them.
inline constexpr const char* instrument = "instrument";
inline constexpr const char* reference_basis = "reference_basis";
inline constexpr const char* resolution = "resolution_per_cm";
inline constexpr const char* apodisation = "apodisation";
inline constexpr std::array conditions{instrument, reference_basis, resolution, apodisation};

/// Numbers that each seed has, but that say nothing about what kind of seed it is.
inline constexpr std::array bookkeeping{"x", "y", "invalid", "confidence", "predicted_value"};

}  // namespace albedo::columns
