#pragma once

#include <string>
#include <vector>

#include "albedo/table.hpp"
#include "train/job.hpp"
#include "train/samples.hpp"

namespace albedo::train {

/// The usable rows of a table, as numbers.
struct Dataset {
    Samples samples;
    std::vector<std::string> class_names;
    std::vector<std::size_t> rows;  ///< Of the table.
    schema::InputT input;
    std::vector<std::string> notes;
};

Dataset make_dataset(const Table& table, const Job& job);

Matrix spectra_of(const Table& table);

/// How those rows, or all, were measured. Throws if they differ in more than their instrument or view.
using Conditions = std::vector<std::unique_ptr<schema::ConditionT>>;
Conditions conditions_of(const Table& table,
                         const std::optional<std::vector<std::size_t>>& rows = std::nullopt);

}  // namespace albedo::train
