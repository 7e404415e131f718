#include "predict/runner.hpp"

#include <algorithm>

namespace albedo::predict {

std::optional<Runner> Runner::lay_out(const Nodes& nodes, std::size_t input_size) {
    constexpr std::size_t most_scratch = std::size_t{1} << 27;
    Runner runner(nodes, input_size);
    for (const schema::Node* node : nodes) {
        if (!runner.fits(*node) || runner.scratch_size() + node->size() > most_scratch) return std::nullopt;
        runner.ends_.push_back(runner.scratch_size() + node->size());
    }
    return runner;
}

bool Runner::fits(const schema::Node& node) const {
    std::size_t size = size_of(node.source());
    if (size == 0) return false;
    const schema::Join* join = node.operation_as_Join();
    if (!join) return is_sound(node, size);
    for (const std::size_t other : view(join->others())) {
        if (size_of(other) == 0) return false;
        size += size_of(other);
    }
    return size == node.size();
}

std::size_t Runner::size_of(std::size_t node) const {
    return node == 0 ? input_size_ : node < ends_.size() ? ends_[node] - ends_[node - 1] : 0;
}

Values Runner::output(std::size_t node, Values input, Values scratch) const {
    return node == 0 ? input : scratch.subspan(ends_[node - 1], size_of(node));
}

void Runner::run(Values input, std::span<double> scratch) const {
    for (std::size_t index = 0; const schema::Node* node : *nodes_) {
        const Values in = output(node->source(), input, scratch);
        const std::span<double> out = scratch.subspan(ends_[index++], node->size());
        if (const schema::Join* join = node->operation_as_Join()) {
            auto end = std::ranges::copy(in, out.begin()).out;
            for (const std::size_t other : view(join->others()))
                end = std::ranges::copy(output(other, input, scratch), end).out;
        } else {
            apply(*node, in, out);
        }
    }
}

}  // namespace albedo::predict
