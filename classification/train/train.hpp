#pragma once

#include <string>

#include "albedo/table.hpp"
#include "train/job.hpp"
#include "train/study.hpp"

namespace albedo::train {

struct Trained {
    std::string file;  ///< The bytes of a model file.
    Study study;       ///< If the job asks for one.
};

/// The test rows take no part in fitting or choosing the model, and its cross-validation repeats the whole
/// search in each fold.
Trained train_model(const Table& table, const Job& job);

}  // namespace albedo::train
