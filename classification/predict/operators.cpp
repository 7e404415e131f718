#include "predict/operators.hpp"

#include <algorithm>
#include <cmath>

namespace albedo::predict {
namespace {

using namespace schema;
using Output = std::span<double>;

bool sound(const Resample& op, std::size_t in, std::size_t out) {
    const auto sources = view(op.sources());
    return !sources.empty() && sources.size() % out == 0 && view(op.weights()).size() == sources.size() &&
           std::ranges::max(sources) < in;
}

void run(const Resample& op, Values in, Output out) {
    const auto sources = view(op.sources());
    const Values weights = view(op.weights());
    const std::size_t taps = sources.size() / out.size();
    std::ranges::fill(out, 0);
    for (std::size_t i = 0; i < sources.size(); ++i) out[i / taps] += weights[i] * in[sources[i]];
}

bool sound(const Filter& op, std::size_t in, std::size_t out) {
    const std::size_t window = op.window();
    return in == out && window % 2 == 1 && window <= in && view(op.weights()).size() == window * window;
}

void run(const Filter& op, Values in, Output out) {
    const std::size_t window = op.window();
    const std::size_t half = window / 2;
    const Values weights = view(op.weights());
    multiply(weights, in.first(window), out.first(half));
    slide(weights.subspan(half * window, window), in, out.subspan(half, out.size() - 2 * half));
    multiply(weights.last(half * window), in.last(window), out.last(half));
}

bool sound(const Normalise& op, std::size_t in, std::size_t out) {
    return in == out && (view(op.shape()).empty() || view(op.shape()).size() == in);
}

void run(const Normalise& op, Values in, Output out) {
    const Values shape = view(op.shape());
    const auto count = static_cast<double>(in.size());
    stretch(in, sum(in) / count, 1, 0, out);
    const double slope =
        shape.empty() ? std::sqrt(dot(out, out) / count) : dot(out, shape) / dot(shape, shape);
    // A flat spectrum has no shape to scale up, and stays flat.
    stretch(out, 0, slope == 0 ? 0 : 1 / slope, op.level(), out);
}

bool sound(const Scale& op, std::size_t in, std::size_t out) {
    return in == out && view(op.centre()).size() == in && view(op.factor()).size() == in;
}

void run(const Scale& op, Values in, Output out) {
    const Values centre = view(op.centre());
    const Values factor = view(op.factor());
    for (std::size_t i = 0; i < in.size(); ++i) out[i] = (in[i] - centre[i]) * factor[i];
}

bool sound(const Affine& op, std::size_t in, std::size_t out) {
    return view(op.weights()).size() == in * out && view(op.bias()).size() == out;
}

void run(const Affine& op, Values in, Output out) {
    multiply(view(op.weights()), in, out);
    std::ranges::transform(out, view(op.bias()), out.begin(), std::plus());
}

bool sound(const Softmax& /*op*/, std::size_t in, std::size_t out) {
    return in == out;
}

void run(const Softmax& op, Values in, Output out) {
    const double highest = std::ranges::max(in);
    std::ranges::transform(in, out.begin(),
                           [&](double score) { return std::exp(op.gain() * (score - highest)); });
    stretch(out, 0, 1 / sum(out), 0, out);
}

bool sound(const Distances& op, std::size_t in, std::size_t out) {
    return out == 2 && view(op.loadings()).size() == in * view(op.variances()).size();
}

void run(const Distances& op, Values in, Output out) {
    const Values variances = view(op.variances());
    out[0] = dot(in, in);
    out[1] = 0;
    for (std::size_t k = 0; k < variances.size(); ++k) {
        const double score = dot(view(op.loadings()).subspan(k * in.size()), in);
        out[0] -= score * score;
        out[1] += score * score / variances[k];
    }
}

/// False for an operator that this release does not know.
template <class Visitor>
bool visit(const Node& node, Visitor visitor) {
    const auto as = [&]<class... Operators>(const Operators*... candidates) {
        return ((candidates && visitor(*candidates)) || ...);
    };
    return as(node.operation_as_Resample(), node.operation_as_Filter(), node.operation_as_Normalise(),
              node.operation_as_Scale(), node.operation_as_Affine(), node.operation_as_Softmax(),
              node.operation_as_Distances());
}

}  // namespace

bool is_sound(const Node& node, std::size_t input_size) {
    return node.size() > 0 && visit(node, [&](const auto& op) { return sound(op, input_size, node.size()); });
}

void apply(const Node& node, Values in, Output out) {
    visit(node, [&](const auto& op) {
        run(op, in, out);
        return true;
    });
}

}  // namespace albedo::predict
