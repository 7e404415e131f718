// The reports' plots, one at a time.
#pragma once

#include <string>
#include <vector>

#include "albedo/axis.hpp"
#include "albedo/history.hpp"
#include "albedo/model.hpp"

namespace albedo {

struct Plot {
    std::string svg{};  ///< A whole SVG file, without scripts.
    std::string caption{};
};

Plot plot_spectrum(const Spectrum& spectrum);

/// A classifier's confusion matrix, of all held-out rows.
Plot plot_confusion(const ModelInfo& model);

/// Each figure of one instrument's records over time, if at least two have it.
std::vector<Plot> plot_drift(const std::vector<HistoryEntry>& records);

}  // namespace albedo
