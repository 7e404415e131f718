// What is printed about a model. `describe_model` is in commands.hpp.
#pragma once

#include "commands.hpp"

namespace cli {

Result describe_evaluation(const albedo::Evaluation& figures);
Result describe_errors(const albedo::ValueErrors& errors);

}  // namespace cli
