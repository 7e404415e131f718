// Lets a model take the spectra of another instrument, from a few samples that were measured on both.
#pragma once

#include <string>
#include <vector>

#include "albedo/table.hpp"
#include "predict/predictor.hpp"

namespace albedo::train {

struct Transferred {
    std::string file;
    std::string method;
    double rms_before = 0;  ///< Between the two instruments' spectra.
    double rms_after = 0;   ///< Of samples that were left out of the fit.
};

/// The tables have the same samples row by row, in the model's quantity, and the first has the model's axis.
/// The method is "offset", "pds" or "auto".
Transferred transfer(const predict::Predictor& predictor, const Table& own_table, const Table& other_table,
                     const std::string& method_name);

/// Kennard and Stone's choice: two rows far apart, and then always the one furthest from those chosen.
std::vector<std::size_t> most_different(const Table& table, std::size_t count);

}  // namespace albedo::train
