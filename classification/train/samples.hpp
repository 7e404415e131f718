#pragma once

#include <memory>
#include <vector>

#include "albedo/axis.hpp"
#include "train/graph.hpp"

namespace albedo::train {

/// The rows that a step is fitted to. It sees no others.
struct Samples {
    Matrix x;
    Axis axis;  ///< Of the first columns. Any others are features.
    Indices classes;
    int class_count = 0;
    std::vector<double> values;  ///< To be predicted by a regression, whose rows are all of one class.
    Indices groups;              ///< Rows of one group stay on one side of any split.

    /// The squared distances between the rows of a larger set, and where these rows lie in it.
    std::shared_ptr<const Matrix> known_distances;
    Indices known_rows;

    bool regression() const { return !values.empty(); }
    Index feature_count() const { return x.cols() - std::ssize(axis); }

    Samples select(const Indices& rows) const;

    /// The same rows with other columns.
    Samples with(Matrix other, Axis other_axis) const;

    /// The values, or a column of 0 and 1 for each class.
    Matrix targets() const;

    std::vector<Indices> rows_by_class() const;
    Row log_priors() const;

    /// Between each two rows, squared.
    Matrix distances() const;

    /// Works those out now, for every later selection of these rows.
    void share_distances();
};

}  // namespace albedo::train
