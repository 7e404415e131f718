#pragma once

#include <string>

#include "albedo/model.hpp"
#include "predict/predictor.hpp"

namespace albedo {

struct Model::Impl {
    explicit Impl(std::string bytes);

    std::string file;
    predict::Predictor predictor;
    ModelInfo info;
};

}  // namespace albedo
