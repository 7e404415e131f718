#pragma once

#include <string>
#include <vector>

#include "albedo/model.hpp"
#include "train/study.hpp"

namespace albedo {

/// The HTML report on a training. `ids` names the rows of its table.
std::string training_page(const ModelInfo& model, const train::Study& study,
                          const std::vector<std::string>& ids);

}  // namespace albedo
