#pragma once

#include <string>
#include <vector>

#include "albedo/table.hpp"
#include "train/steps.hpp"
#include "train/train.hpp"

namespace albedo::train {

/// The usable rows of a table, as numbers.
struct Dataset {
    Samples samples;
    std::vector<std::string> class_names;
    std::vector<int> groups;  ///< Rows of one group stay together. Counted from 0 in the order of appearance.
    schema::InputT input;
    std::vector<std::string> notes;
};

Dataset make_dataset(const Table& table, const Job& job);

}  // namespace albedo::train
