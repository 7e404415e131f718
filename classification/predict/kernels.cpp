// Highway compiles this file once for each instruction set, and picks the best when the program runs.
#include "predict/kernels.hpp"

#include <cstddef>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "predict/kernels.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace albedo::predict::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::ScalableTag<double>;
using Single = hn::CappedTag<double, 1>;

/// The sum of term(tag, i, partial sum) over `count` values, in four chains to hide the latency of each
/// addition.
template <class Term>
HWY_INLINE double accumulate(std::size_t count, Term term) {
    const Doubles tag;
    const std::size_t lanes = hn::Lanes(tag);
    auto a = hn::Zero(tag);
    auto b = a;
    auto c = a;
    auto d = a;
    std::size_t i = 0;
    for (; i + 4 * lanes <= count; i += 4 * lanes) {
        a = term(tag, i, a);
        b = term(tag, i + lanes, b);
        c = term(tag, i + 2 * lanes, c);
        d = term(tag, i + 3 * lanes, d);
    }
    for (; i + lanes <= count; i += lanes) a = term(tag, i, a);
    auto rest = hn::Zero(Single());
    for (; i < count; ++i) rest = term(Single(), i, rest);
    return hn::GetLane(hn::SumOfLanes(tag, hn::Add(hn::Add(a, b), hn::Add(c, d)))) + hn::GetLane(rest);
}

/// out[i] = value(tag, i)
template <class Value>
HWY_INLINE void generate(std::span<double> out, Value value) {
    const Doubles tag;
    std::size_t i = 0;
    for (; i + hn::Lanes(tag) <= out.size(); i += hn::Lanes(tag)) hn::StoreU(value(tag, i), tag, &out[i]);
    for (; i < out.size(); ++i) out[i] = hn::GetLane(value(Single(), i));
}

/// As `accumulate`, for each lane: the sum of term(load, i, partial sum), where `load` takes some of the
/// lanes.
template <class Term>
HWY_INLINE void accumulate_lanes(std::size_t count, Lanes& out, Term term) {
    const hn::CappedTag<double, lane_count / 4> tag;
    const std::size_t lanes = hn::Lanes(tag);
    for (std::size_t first = 0; first < lane_count; first += 4 * lanes) {
        const auto part = [&](std::size_t index) HWY_ATTR {
            return [&, index](const Lanes& values)
                       HWY_ATTR { return hn::LoadU(tag, &values[first + index * lanes]); };
        };
        auto a = hn::Zero(tag);
        auto b = a;
        auto c = a;
        auto d = a;
        for (std::size_t i = 0; i < count; ++i) {
            a = term(tag, part(0), i, a);
            b = term(tag, part(1), i, b);
            c = term(tag, part(2), i, c);
            d = term(tag, part(3), i, d);
        }
        double* sums = &out[first];
        hn::StoreU(a, tag, sums);
        hn::StoreU(b, tag, sums + lanes);
        hn::StoreU(c, tag, sums + 2 * lanes);
        hn::StoreU(d, tag, sums + 3 * lanes);
    }
}

}  // namespace

void multiply_lanes(Values matrix, Block in, std::span<Lanes> out) {
    for (const double* weights = matrix.data(); Lanes& sums : out) {
        accumulate_lanes(in.size(), sums, [&](auto tag, auto load, std::size_t i, auto total) HWY_ATTR {
            return hn::MulAdd(hn::Set(tag, weights[i]), load(in[i]), total);
        });
        weights += in.size();
    }
}

void separate_lanes(Values points, Block in, std::span<Lanes> out) {
    for (const double* point = points.data(); Lanes& sums : out) {
        accumulate_lanes(in.size(), sums, [&](auto tag, auto load, std::size_t i, auto total) HWY_ATTR {
            const auto difference = hn::Sub(hn::Set(tag, point[i]), load(in[i]));
            return hn::MulAdd(difference, difference, total);
        });
        point += in.size();
    }
}

void sum_lanes(Block values, Lanes& out) {
    accumulate_lanes(values.size(), out, [&](auto /*tag*/, auto load, std::size_t i, auto total) HWY_ATTR {
        return hn::Add(load(values[i]), total);
    });
}

void dot_lanes(Block a, Block b, Lanes& out) {
    accumulate_lanes(a.size(), out, [&](auto /*tag*/, auto load, std::size_t i, auto total) HWY_ATTR {
        return hn::MulAdd(load(a[i]), load(b[i]), total);
    });
}

void multiply_rows(Values matrix, Values in, std::span<double> out) {
    const Doubles tag;
    const std::size_t lanes = hn::Lanes(tag);
    const std::size_t size = in.size();
    std::size_t row = 0;
    // Four rows share each load of the input. The last vector overlaps the one before, and those lanes are 0.
    for (; size >= lanes && row + 4 <= out.size(); row += 4) {
        const double* weights = matrix.data() + row * size;
        auto a = hn::Zero(tag);
        auto b = a;
        auto c = a;
        auto d = a;
        const auto add = [&](std::size_t i, auto values) HWY_ATTR {
            a = hn::MulAdd(hn::LoadU(tag, weights + i), values, a);
            b = hn::MulAdd(hn::LoadU(tag, weights + size + i), values, b);
            c = hn::MulAdd(hn::LoadU(tag, weights + 2 * size + i), values, c);
            d = hn::MulAdd(hn::LoadU(tag, weights + 3 * size + i), values, d);
        };
        std::size_t i = 0;
        for (; i + lanes < size; i += lanes) add(i, hn::LoadU(tag, &in[i]));
        add(size - lanes,
            hn::IfThenZeroElse(hn::FirstN(tag, i + lanes - size), hn::LoadU(tag, &in[size - lanes])));
        out[row] = hn::GetLane(hn::SumOfLanes(tag, a));
        out[row + 1] = hn::GetLane(hn::SumOfLanes(tag, b));
        out[row + 2] = hn::GetLane(hn::SumOfLanes(tag, c));
        out[row + 3] = hn::GetLane(hn::SumOfLanes(tag, d));
    }
    for (; row < out.size(); ++row) {
        const double* weights = matrix.data() + row * size;
        out[row] = accumulate(size, [&](auto each, std::size_t i, auto total) HWY_ATTR {
            return hn::MulAdd(hn::LoadU(each, weights + i), hn::LoadU(each, &in[i]), total);
        });
    }
}

void separate_rows(Values points, Values in, std::span<double> out) {
    for (std::size_t row = 0; row < out.size(); ++row) {
        const double* point = points.data() + row * in.size();
        out[row] = accumulate(in.size(), [&](auto tag, std::size_t i, auto total) HWY_ATTR {
            const auto difference = hn::Sub(hn::LoadU(tag, point + i), hn::LoadU(tag, &in[i]));
            return hn::MulAdd(difference, difference, total);
        });
    }
}

void decay_values(Values in, double factor, std::span<double> out) {
    generate(out, [&](auto tag, std::size_t i) HWY_ATTR {
        // Further down lie numbers that are slow to compute with, and as good as 0.
        return hn::Exp(tag,
                       hn::Max(hn::Mul(hn::LoadU(tag, &in[i]), hn::Set(tag, factor)), hn::Set(tag, -60.0)));
    });
}

double sum_values(Values values) {
    return accumulate(values.size(), [&](auto tag, std::size_t i, auto total)
                                         HWY_ATTR { return hn::Add(hn::LoadU(tag, &values[i]), total); });
}

void slide_weights(Values weights, Values in, std::span<double> out) {
    generate(out, [&](auto tag, std::size_t i) HWY_ATTR {
        auto total = hn::Zero(tag);
        for (std::size_t k = 0; k < weights.size(); ++k)
            total = hn::MulAdd(hn::Set(tag, weights[k]), hn::LoadU(tag, &in[i + k]), total);
        return total;
    });
}

void stretch_values(Values in, double shift, double factor, double level, std::span<double> out) {
    generate(out, [&](auto tag, std::size_t i) HWY_ATTR {
        return hn::MulAdd(hn::Sub(hn::LoadU(tag, &in[i]), hn::Set(tag, shift)), hn::Set(tag, factor),
                          hn::Set(tag, level));
    });
}

}  // namespace albedo::predict::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace albedo::predict {

HWY_EXPORT(multiply_lanes);
HWY_EXPORT(separate_lanes);
HWY_EXPORT(sum_lanes);
HWY_EXPORT(dot_lanes);
HWY_EXPORT(multiply_rows);
HWY_EXPORT(separate_rows);
HWY_EXPORT(decay_values);
HWY_EXPORT(sum_values);
HWY_EXPORT(slide_weights);
HWY_EXPORT(stretch_values);

void multiply(Values matrix, Values in, std::span<double> out) {
    HWY_DYNAMIC_DISPATCH(multiply_rows)(matrix, in, out);
}

void multiply(Values matrix, Block in, std::span<Lanes> out) {
    HWY_DYNAMIC_DISPATCH(multiply_lanes)(matrix, in, out);
}

void slide(Values weights, Values in, std::span<double> out) {
    HWY_DYNAMIC_DISPATCH(slide_weights)(weights, in, out);
}

void stretch(Values in, double shift, double factor, double level, std::span<double> out) {
    HWY_DYNAMIC_DISPATCH(stretch_values)(in, shift, factor, level, out);
}

void separate(Values points, Values in, std::span<double> out) {
    HWY_DYNAMIC_DISPATCH(separate_rows)(points, in, out);
}

void separate(Values points, Block in, std::span<Lanes> out) {
    HWY_DYNAMIC_DISPATCH(separate_lanes)(points, in, out);
}

void decay(Values in, double factor, std::span<double> out) {
    HWY_DYNAMIC_DISPATCH(decay_values)(in, factor, out);
}

double sum(Values values) {
    return HWY_DYNAMIC_DISPATCH(sum_values)(values);
}

Lanes sum(Block values) {
    Lanes total{};
    HWY_DYNAMIC_DISPATCH(sum_lanes)(values, total);
    return total;
}

Lanes dot(Block a, Block b) {
    Lanes product{};
    HWY_DYNAMIC_DISPATCH(dot_lanes)(a, b, product);
    return product;
}

double dot(Values a, Values b) {
    double product = 0;
    multiply(a, b, {&product, 1});
    return product;
}

}  // namespace albedo::predict
#endif
