#include "predict/runner.hpp"

#include <algorithm>

namespace albedo::predict {

std::optional<Runner> Runner::lay_out(const Nodes& nodes, std::size_t input_size) {
    constexpr std::size_t most_scratch = std::size_t{1} << 27;
    Runner runner(nodes, input_size);
    for (const schema::Node* node : nodes) {
        if (!runner.fits(*node) || runner.scratch_size() + node->size() > most_scratch) return std::nullopt;
        runner.steps_.push_back(static_cast<std::uint32_t>(runner.ends_.size()));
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

Runner Runner::only_for(std::initializer_list<std::size_t> wanted) const {
    std::vector<bool> needed(ends_.size());
    for (const std::size_t node : wanted) needed[node] = true;
    for (std::uint32_t number = nodes_->size(); number > 0; --number) {
        if (!needed[number]) continue;
        const schema::Node& node = *nodes_->Get(number - 1);
        needed[node.source()] = true;
        if (const schema::Join* join = node.operation_as_Join())
            for (const std::size_t other : view(join->others())) needed[other] = true;
    }
    Runner fewer = *this;
    std::erase_if(fewer.steps_, [&](std::size_t node) { return !needed[node]; });
    return fewer;
}

template <class Value, class... Spare>
void Runner::run_nodes(std::span<const Value> input, std::span<Value> scratch, Spare... spare) const {
    for (const std::uint32_t number : steps_) {
        const schema::Node& node = *nodes_->Get(number - 1);
        const auto in = output(node.source(), input, scratch);
        const auto out = scratch.subspan(ends_[number - 1], node.size());
        if (const schema::Join* join = node.operation_as_Join()) {
            auto end = std::ranges::copy(in, out.begin()).out;
            for (const std::size_t other : view(join->others()))
                end = std::ranges::copy(output(other, input, scratch), end).out;
        } else {
            predict::apply(node, in, out, spare...);
        }
    }
}

void Runner::run(Values input, std::span<double> scratch) const {
    run_nodes(input, scratch);
}

void Runner::run(Block input, std::span<Lanes> scratch, std::span<double> spare) const {
    run_nodes(input, scratch, spare);
}

}  // namespace albedo::predict
