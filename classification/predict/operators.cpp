#include "predict/operators.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <type_traits>

namespace albedo::predict {
namespace {

using namespace schema;
using Output = std::span<double>;

/// The input of an operator that is written for any `Value`, and so runs on whole blocks too.
template <class Value>
using Source = std::type_identity_t<std::span<const Value>>;

template <class Value>
Value least(const Value& a, const Value& b) {
    return lanewise([](double first, double second) { return std::min(first, second); }, a, b);
}

template <class Value>
Value all(double value) {
    return lanewise([=](double /*zero*/) { return value; }, Value{});
}

bool sound(const Resample& op, std::size_t in, std::size_t out) {
    const auto sources = view(op.sources());
    return !sources.empty() && sources.size() % out == 0 && view(op.weights()).size() == sources.size() &&
           std::ranges::max(sources) < in;
}

template <class Value>
void run(const Resample& op, Source<Value> in, std::span<Value> out) {
    const auto sources = view(op.sources());
    const Values weights = view(op.weights());
    const std::size_t taps = sources.size() / out.size();
    for (std::size_t i = 0; Value& result : out) {
        Value total{};
        for (const std::size_t end = i + taps; i < end; ++i)
            total = lanewise([&](double before, double value) { return before + weights[i] * value; }, total,
                             in[sources[i]]);
        result = total;
    }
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

template <class Value>
void run(const Scale& op, Source<Value> in, std::span<Value> out) {
    const Values centre = view(op.centre());
    const Values factor = view(op.factor());
    for (std::size_t i = 0; i < in.size(); ++i)
        out[i] = lanewise([&](double value) { return (value - centre[i]) * factor[i]; }, in[i]);
}

bool sound(const Affine& op, std::size_t in, std::size_t out) {
    return view(op.weights()).size() == in * out && view(op.bias()).size() == out;
}

template <class Value>
void run(const Affine& op, Source<Value> in, std::span<Value> out) {
    multiply(view(op.weights()), in, out);
    const Values bias = view(op.bias());
    for (std::size_t i = 0; i < out.size(); ++i)
        out[i] = lanewise([&](double value) { return value + bias[i]; }, out[i]);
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

constexpr std::size_t widest_plane = 128;

bool sound(const Distances& op, std::size_t in, std::size_t out) {
    const std::size_t size = view(op.variances()).size();
    const std::size_t centres = view(op.centres()).size();
    return out == 2 && size <= widest_plane && view(op.loadings()).size() == in * size &&
           (centres == 0 || (size > 0 && centres % size == 0));
}

template <class Value>
void run(const Distances& op, Source<Value> in, std::span<Value> out) {
    static constexpr std::array<double, widest_plane> origin{};
    const Values variances = view(op.variances());
    // NOLINTNEXTLINE(*-member-init): clearing it costs as much as a small model
    std::array<Value, widest_plane> space;
    const auto scores = std::span(space).first(variances.size());
    multiply(view(op.loadings()), in, scores);
    out[0] = lanewise(std::minus(), dot(in, in), dot(scores, scores));
    out[1] = all<Value>(scores.empty() ? 0 : HUGE_VAL);
    Values centres = view(op.centres()).empty() ? Values(origin).first(scores.size()) : view(op.centres());
    for (; !centres.empty(); centres = centres.subspan(scores.size())) {
        Value distance{};
        for (std::size_t k = 0; k < scores.size(); ++k) {
            const auto add = [centre = centres[k], weight = 1 / variances[k]](double before, double score) {
                return before + (score - centre) * (score - centre) * weight;
            };
            distance = lanewise(add, distance, scores[k]);
        }
        out[1] = least(out[1], distance);
    }
}

bool sound(const Separations& op, std::size_t in, std::size_t out) {
    return view(op.points()).size() == in * out;
}

template <class Value>
void run(const Separations& op, Source<Value> in, std::span<Value> out) {
    separate(view(op.points()), in, out);
}

bool sound(const Angles& op, std::size_t in, std::size_t out) {
    return view(op.directions()).size() == in * out;
}

void run(const Angles& op, Values in, Output out) {
    multiply(view(op.directions()), in, out);
    const double length = std::sqrt(dot(in, in));
    for (double& value : out) value = -std::acos(length == 0 ? 0 : std::clamp(value / length, -1.0, 1.0));
}

bool sound(const Kernel& op, std::size_t in, std::size_t out) {
    return in == out && op.shape() <= Shape::MAX && op.gamma() >= 0;
}

void run(const Kernel& op, Values in, Output out) {
    if (op.shape() == Shape::rbf) return decay(in, -op.gamma(), out);
    stretch(in, 0, op.gamma(), op.offset(), out);
    const int degree = op.degree();
    if (op.shape() == Shape::sigmoid)
        for (double& value : out) value = std::tanh(value);
    else
        for (double& value : out) {
            const double base = value;
            for (int power = 1; power < degree; ++power) value *= base;
        }
}

void run(const Kernel& op, Block in, std::span<Lanes> out) {
    for (std::size_t i = 0; i < in.size(); ++i) run(op, Values(in[i]), Output(out[i]));
}

bool sound(const Duels& op, std::size_t in, std::size_t out) {
    const auto counts = view(op.counts());
    return counts.size() == out && std::accumulate(counts.begin(), counts.end(), std::size_t{0}) == in &&
           view(op.coefficients()).size() == (out - 1) * in &&
           view(op.biases()).size() == out * (out - 1) / 2;
}

template <class Value>
void run(const Duels& op, Source<Value> in, std::span<Value> out) {
    const auto counts = view(op.counts());
    const auto part = [&](std::size_t opponent, std::size_t first, std::size_t count) {
        Value total{};
        multiply(view(op.coefficients()).subspan(opponent * in.size() + first, count),
                 in.subspan(first, count), std::span(&total, 1));
        return total;
    };
    std::ranges::fill(out, all<Value>(HUGE_VAL));
    const double* bias = view(op.biases()).data();
    for (std::size_t a = 0, first_a = 0; a < out.size(); first_a += counts[a++])
        for (std::size_t b = a + 1, first_b = first_a + counts[a]; b < out.size(); first_b += counts[b++]) {
            const Value margin =
                lanewise([offset = *bias++](double own, double other) { return own + other + offset; },
                         part(b - 1, first_a, counts[a]), part(a, first_b, counts[b]));
            out[a] = least(out[a], margin);
            out[b] = least(out[b], lanewise(std::negate(), margin));
        }
}

bool sound(const Neighbours& op, std::size_t in, std::size_t out) {
    const auto classes = view(op.classes());
    return op.count() > 0 && op.count() <= in && classes.size() == in && std::ranges::max(classes) < out &&
           out <= in;
}

void run(const Neighbours& op, Values in, Output out) {
    std::array<std::uint32_t, 256> space{};
    const auto nearest = std::span(space).first(op.count());
    for (std::uint32_t i = 0; i < in.size(); ++i) {
        if (i >= nearest.size() && !(in[i] < in[nearest.back()])) continue;
        std::size_t place = std::min<std::size_t>(i, nearest.size() - 1);
        for (; place > 0 && in[i] < in[nearest[place - 1]]; --place) nearest[place] = nearest[place - 1];
        nearest[place] = i;
    }
    std::ranges::fill(out, 0);
    const double least = in[nearest.front()];
    for (const std::uint32_t i : nearest)
        out[view(op.classes())[i]] += op.weighted() && in[i] > least ? least / in[i] : 1;
    stretch(out, 0, 1 / sum(out), 0, out);
}

bool sound(const Curves& op, std::size_t in, std::size_t out) {
    const std::size_t values = view(op.values()).size();
    return view(op.lowest()).size() == in && view(op.step()).size() == in && values % (in * out) == 0 &&
           values / (in * out) >= 2;
}

void run(const Curves& op, Values in, Output out) {
    const auto values = view(op.values());
    const std::size_t steps = values.size() / (in.size() * out.size());
    std::ranges::fill(out, 0);
    for (std::size_t i = 0; i < in.size(); ++i) {
        const double place = std::fmin(std::fmax((in[i] - view(op.lowest())[i]) / view(op.step())[i], 0),
                                       static_cast<double>(steps - 1));
        const std::size_t below = std::min(static_cast<std::size_t>(place), steps - 2);
        const auto pair = values.subspan((i * steps + below) * out.size());
        for (std::size_t k = 0; k < out.size(); ++k)
            out[k] += pair[k] + (place - static_cast<double>(below)) * (pair[out.size() + k] - pair[k]);
    }
}

bool sound(const Tail& op, std::size_t in, std::size_t out) {
    return in == 1 && out == 1 && op.halves() > 0;
}

/// The chance is the sum of the first `halves` terms of a Poisson distribution.
void run(const Tail& op, Values in, Output out) {
    const double half = std::max(in[0], 0.0) / 2;
    double logarithm = -half;
    double last_share = 1;
    for (int i = 1; i < op.halves(); ++i) {
        const double term = last_share * half / i;
        logarithm += std::log1p(term);
        last_share = term / (1 + term);
    }
    out[0] = logarithm;
}

bool sound(const Trees& op, std::size_t in, std::size_t out) {
    const std::size_t count = flatbuffers::VectorLength(op.forks());
    const auto roots = view(op.roots());
    if (roots.size() < out || std::ranges::max(roots) >= count) return false;
    for (std::uint32_t index = 0; index < count; ++index) {
        const Fork& fork = *op.forks()->Get(index);
        const auto later = [&](std::uint32_t other) { return other > index && other < count; };
        if (fork.below() != 0 && !(fork.input() < in && later(fork.below()) && later(fork.otherwise())))
            return false;
    }
    return true;
}

void run(const Trees& op, Values in, Output out) {
    // The trees were grown on single-precision values.
    constexpr double widest = std::numeric_limits<float>::max();
    const auto narrow = [&](std::size_t i) { return static_cast<float>(std::clamp(in[i], -widest, widest)); };
    std::ranges::fill(out, 0);
    for (std::size_t tree = 0; const std::uint32_t root : view(op.roots())) {
        const Fork* fork = op.forks()->Get(root);
        while (fork->below() != 0)
            fork = op.forks()->Get(narrow(fork->input()) < fork->value() ? fork->below() : fork->otherwise());
        out[tree++ % out.size()] += fork->value();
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
              node.operation_as_Distances(), node.operation_as_Separations(), node.operation_as_Angles(),
              node.operation_as_Kernel(), node.operation_as_Duels(), node.operation_as_Neighbours(),
              node.operation_as_Curves(), node.operation_as_Tail(), node.operation_as_Trees());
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

void apply(const Node& node, Block in, std::span<Lanes> out, std::span<double> spare) {
    visit(node, [&](const auto& op) {
        if constexpr (requires { run(op, in, out); }) {
            run(op, in, out);
        } else {
            const Output lane_in = spare.first(in.size());
            const Output lane_out = spare.subspan(in.size(), out.size());
            for (std::size_t lane = 0; lane < lane_count; ++lane) {
                for (std::size_t i = 0; i < in.size(); ++i) lane_in[i] = in[i][lane];
                run(op, lane_in, lane_out);
                for (std::size_t i = 0; i < out.size(); ++i) out[i][lane] = lane_out[i];
            }
        }
        return true;
    });
}

}  // namespace albedo::predict
