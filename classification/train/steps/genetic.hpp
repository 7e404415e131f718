#pragma once

#include <vector>

#include "train/samples.hpp"

namespace albedo::train {

/// The RMS error, in cross-validation, of least squares on any choice of columns. The products of the columns
/// are worked out once for each fold.
class SubsetErrors {
public:
    SubsetErrors(const Samples& samples, std::size_t fold_count);

    double operator()(const Indices& columns) const;

private:
    /// Both have a row for each column, then one for a column of ones, and then one for each target.
    struct Fold {
        Matrix training;  ///< Their products.
        Matrix held_out;  ///< Their values.
    };

    std::vector<Fold> folds_;
    int ones_;
    Index targets_;
    Index rows_;
};

}  // namespace albedo::train
