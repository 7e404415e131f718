#pragma once

#include <string>

#include "albedo/model.hpp"
#include "predict/predictor.hpp"

namespace albedo {

struct Model::Impl {
    explicit Impl(std::string bytes);

    /// Its spans last until this thread's next prediction.
    predict::Outcome run(predict::Values values) const;
    Prediction prediction(predict::Values values) const;

    std::string file;
    predict::Predictor predictor;
    ModelInfo info;
};

}  // namespace albedo
