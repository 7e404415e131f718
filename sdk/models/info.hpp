#pragma once

#include <model_generated.h>

#include "albedo/model.hpp"

namespace albedo {

ModelInfo info_of(const predict::schema::Model& model);

}  // namespace albedo
