// The matrix arithmetic that several steps share.
#pragma once

#include "train/graph.hpp"

namespace albedo::train {

Matrix rows_of(const Matrix& x, const Indices& rows);
Matrix columns_of(const Matrix& x, const Indices& columns);
Row column_means(const Matrix& x);
Matrix centred(const Matrix& x);

/// One over each column's standard deviation, or 0 for a column that varies by no more than rounding.
Row inverse_deviations(const Matrix& x);

/// X X' and X' X.
Matrix row_products(const Matrix& x);
Matrix column_products(const Matrix& x);

/// Solves A X = B in place, where `right` has a row for each right-hand side. Spoils `a`, and is false
/// unless it is positive definite.
bool solve_positive(Matrix& a, Matrix& right);

struct Components {
    Matrix loadings;  ///< A unit row for each, the greatest first.
    Row variances;
};

/// Of centred rows. There are fewer than `wanted` if the rest would be rounding.
Components principal_components(const Matrix& x, Index wanted);

/// A plane through rows that leaves more than rounding outside it, and the node that gives Q and T2.
Components principal_plane(const Matrix& x, Index wanted);
Graph distances_from(const Components& plane);

/// The `count` columns of highest score, in their own order.
Indices best_columns(const Row& scores, Index count);

}  // namespace albedo::train
