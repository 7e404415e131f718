#include "train/graph.hpp"

#include "predict/predictor.hpp"

namespace albedo::train {

std::vector<double> flatten(const Matrix& matrix) {
    return {matrix.data(), matrix.data() + matrix.size()};
}

Matrix apply(const Node& node, const Matrix& rows) {
    flatbuffers::FlatBufferBuilder builder;
    builder.Finish(schema::Node::Pack(builder, &node));
    const auto& packed = *flatbuffers::GetRoot<schema::Node>(builder.GetBufferPointer());
    Matrix result(rows.rows(), node.size);
    for (Eigen::Index row = 0; row < rows.rows(); ++row)
        predict::apply(packed, {&rows(row, 0), static_cast<std::size_t>(rows.cols())},
                       {&result(row, 0), node.size});
    return result;
}

std::string serialise(const schema::ModelT& model) {
    flatbuffers::FlatBufferBuilder builder;
    schema::FinishModelBuffer(builder, schema::Model::Pack(builder, &model));
    std::string file(reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize());
    const std::uint32_t crc = predict::checksum(file);
    return file.append(reinterpret_cast<const char*>(&crc), sizeof crc);
}

std::vector<int> winners(const Matrix& scores) {
    std::vector<int> columns(scores.rows());
    for (Eigen::Index row = 0; row < scores.rows(); ++row) scores.row(row).maxCoeff(&columns[row]);
    return columns;
}

}  // namespace albedo::train
