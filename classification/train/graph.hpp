// Fitted steps as nodes of the runtime, which alone applies them.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include "predict/operators.hpp"

namespace albedo::train {

namespace schema = predict::schema;
using Node = schema::NodeT;

/// A row for each sample.
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Row = Eigen::RowVectorXd;

template <class Operator>
Node make_node(Operator operation, Eigen::Index size) {
    Node node;
    node.operation.Set(std::move(operation));
    node.size = static_cast<std::uint32_t>(size);
    return node;
}

/// Row after row.
std::vector<double> flatten(const Matrix& matrix);

Matrix apply(const Node& node, const Matrix& rows);

/// The bytes of a model file.
std::string serialise(const schema::ModelT& model);

/// The column of the largest value in each row.
std::vector<int> winners(const Matrix& scores);

}  // namespace albedo::train
