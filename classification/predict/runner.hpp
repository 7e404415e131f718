#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "predict/operators.hpp"

namespace albedo::predict {

/// Runs a list of nodes, and leaves the output of each in the caller's scratch memory.
class Runner {
public:
    using Nodes = flatbuffers::Vector<flatbuffers::Offset<schema::Node>>;

    /// Nothing if a node would reach out of bounds. `nodes` must outlive the runner.
    static std::optional<Runner> lay_out(const Nodes& nodes, std::size_t input_size);

    std::size_t scratch_size() const { return ends_.back(); }

    /// Node 0 is the input. One that does not exist has the size 0.
    std::size_t size_of(std::size_t node) const;

    void run(Values input, std::span<double> scratch) const;
    Values output(std::size_t node, Values input, Values scratch) const;

private:
    Runner(const Nodes& nodes, std::size_t input_size) : nodes_(&nodes), input_size_(input_size) {}

    bool fits(const schema::Node& node) const;

    const Nodes* nodes_;
    std::size_t input_size_;
    std::vector<std::size_t> ends_{0};  ///< Of each node's output in the scratch memory.
};

}  // namespace albedo::predict
