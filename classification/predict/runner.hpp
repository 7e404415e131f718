#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <type_traits>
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

    /// A runner that skips what these nodes do not depend on.
    Runner only_for(std::initializer_list<std::size_t> wanted) const;

    void run(Values input, std::span<double> scratch) const;

    /// `spare` has room for one lane of both the input and the scratch memory.
    void run(Block input, std::span<Lanes> scratch, std::span<double> spare) const;

    template <class Value>
    std::span<const Value> output(std::size_t node, std::span<const Value> input,
                                  std::type_identity_t<std::span<const Value>> scratch) const {
        return node == 0 ? input : scratch.subspan(ends_[node - 1], size_of(node));
    }

private:
    Runner(const Nodes& nodes, std::size_t input_size) : nodes_(&nodes), input_size_(input_size) {}

    bool fits(const schema::Node& node) const;

    template <class Value, class... Spare>
    void run_nodes(std::span<const Value> input, std::span<Value> scratch, Spare... spare) const;

    const Nodes* nodes_;
    std::size_t input_size_;
    std::vector<std::size_t> ends_{0};  ///< Of each node's output in the scratch memory.
    std::vector<std::uint32_t> steps_;  ///< The nodes to run.
};

}  // namespace albedo::predict
