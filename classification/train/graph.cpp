#include "train/graph.hpp"

#include <numeric>

#include "core/fail.hpp"
#include "predict/predictor.hpp"

namespace albedo::train {

Graph affine(const Matrix& weights, const Row& bias) {
    return graph_of(schema::AffineT{.weights = flatten(weights), .bias = flatten(bias)}, bias.size());
}

Graph scaling(const Row& centre, const Row& factor) {
    return graph_of(schema::ScaleT{.centre = flatten(centre), .factor = flatten(factor)}, centre.size());
}

Graph selection(const Indices& columns) {
    schema::ResampleT picks{.weights = std::vector<double>(columns.size(), 1)};
    picks.sources.assign(columns.begin(), columns.end());
    return graph_of(std::move(picks), std::ssize(columns));
}

Graph softmax(double gain, Index classes) {
    return graph_of(schema::SoftmaxT{.gain = gain}, classes);
}

std::uint32_t attach(Graph& graph, Graph more, std::size_t source) {
    const auto moved = [source, before = graph.size()](std::size_t node) {
        return static_cast<std::uint32_t>(node == 0 ? source : before + node);
    };
    for (Node& node : more) {
        node.source = moved(node.source);
        if (schema::JoinT* join = node.operation.AsJoin())
            std::ranges::transform(join->others, join->others.begin(), moved);
        graph.push_back(std::move(node));
    }
    return moved(more.size());
}

Graph operator|(Graph first, Graph second) {
    attach(first, std::move(second), first.size());
    return first;
}

Graph side_by_side(std::vector<Graph> branches) {
    Graph graph;
    std::vector<std::uint32_t> ends;
    Index size = 0;
    for (Graph& branch : branches) {
        size += branch.back().size;
        ends.push_back(attach(graph, std::move(branch), 0));
    }
    Graph join = graph_of(schema::JoinT{.others = std::vector(ends.begin() + 1, ends.end())}, size);
    join.front().source = ends.front();
    graph.push_back(std::move(join.front()));
    return graph;
}

Matrix applied(const Graph& graph, const Matrix& rows, std::optional<std::size_t> node) {
    const std::size_t last = node.value_or(graph.size());
    flatbuffers::FlatBufferBuilder builder;
    std::vector<flatbuffers::Offset<schema::Node>> packed;
    for (const Node& each : std::span(graph).first(last))
        packed.push_back(schema::Node::Pack(builder, &each));
    builder.Finish(builder.CreateVector(packed));
    const auto columns = static_cast<std::size_t>(rows.cols());
    const auto runner = predict::Runner::lay_out(
        *flatbuffers::GetRoot<predict::Runner::Nodes>(builder.GetBufferPointer()), columns);
    if (!runner) fail(ErrorCode::training, "a step gave a model that cannot be run; try another recipe");

    std::vector<double> scratch(runner->scratch_size());
    Matrix result(rows.rows(), runner->size_of(last));
    for (Index row = 0; row < rows.rows(); ++row) {
        const predict::Values input(&rows(row, 0), columns);
        runner->run(input, scratch);
        std::ranges::copy(runner->output(last, input, scratch), &result(row, 0));
    }
    return result;
}

std::string serialise(schema::ModelT model, Graph graph, const Row& typical_input) {
    model.version = predict::format_version;
    model.check_input = flatten(typical_input);
    model.check_scores = flatten(applied(graph, typical_input, model.scores));
    if (!std::isfinite(predict::sum(model.check_scores)))
        fail(ErrorCode::training, "the values are too large or too small to compute with; change their unit");
    model.nodes.clear();
    for (Node& node : graph) model.nodes.push_back(std::make_unique<Node>(std::move(node)));
    flatbuffers::FlatBufferBuilder builder;
    schema::FinishModelBuffer(builder, schema::Model::Pack(builder, &model));
    std::string file(reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize());
    const std::uint32_t crc = predict::checksum(file);
    return file.append(reinterpret_cast<const char*>(&crc), sizeof crc);
}

std::vector<double> flatten(const Matrix& matrix) {
    return {matrix.data(), matrix.data() + matrix.size()};
}

Indices counting(Index count, Index first) {
    Indices numbers(count);
    std::iota(numbers.begin(), numbers.end(), static_cast<int>(first));
    return numbers;
}

Indices winners(const Matrix& scores) {
    Indices columns(scores.rows());
    for (Index row = 0; row < scores.rows(); ++row) {
        const std::span values(&scores(row, 0), static_cast<std::size_t>(scores.cols()));
        columns[row] = static_cast<int>(std::ranges::max_element(values) - values.begin());
    }
    return columns;
}

}  // namespace albedo::train
