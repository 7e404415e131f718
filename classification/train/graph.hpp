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
using Eigen::Index;
using Node = schema::NodeT;

/// Its output is that of the last node, or without any its input.
using Graph = std::vector<Node>;

/// A row for each sample.
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Row = Eigen::RowVectorXd;
using Indices = std::vector<int>;

template <class Operator>
Graph graph_of(Operator operation, Index size) {
    Graph graph(1);
    graph.front().operation.Set(std::move(operation));
    graph.front().size = static_cast<std::uint32_t>(size);
    return graph;
}

/// `weights` has a row for each output.
Graph affine(const Matrix& weights, const Row& bias);

/// (input - centre) * factor
Graph scaling(const Row& centre, const Row& factor);

Graph selection(const Indices& columns);
Graph softmax(double gain, Index classes);

/// Adds `more`, reading the node `source`, and returns the number of its output.
std::uint32_t attach(Graph& graph, Graph more, std::size_t source);

/// One after the other.
Graph operator|(Graph first, Graph second);

/// Each reads the same input, and their outputs lie side by side. None may be empty.
Graph side_by_side(std::vector<Graph> branches);

/// The output of `node`, by default the last.
Matrix applied(const Graph& graph, const Matrix& rows, std::optional<std::size_t> node = std::nullopt);

/// The bytes of a model file with these nodes, whose check case is `typical_input`.
std::string serialise(schema::ModelT model, Graph graph, const Row& typical_input);

/// Row after row.
std::vector<double> flatten(const Matrix& matrix);

/// `count` numbers from `first` on.
Indices counting(Index count, Index first = 0);

/// The column of the largest value in each row.
Indices winners(const Matrix& scores);

}  // namespace albedo::train
