#include <cmath>
#include <numeric>
#include <random>

#include "instruction_sets.hpp"
#include "predict/kernels.hpp"
#include "train/steps/manhattan.hpp"

namespace albedo::test {
namespace {

template <class Number>
std::vector<Number> random_shares(std::size_t count) {
    std::mt19937 random(count);
    std::vector<Number> values(count);
    for (Number& value : values) value = std::uniform_real_distribution<Number>()(random);
    return values;
}

}  // namespace

TEST_CASE("the loops of prediction agree with plain ones at any length") {
    on_every_instruction_set([] {
        CHECK(predict::dot(predict::Values(), predict::Values()) == 0);
        for (const std::size_t size : {1, 3, 8, 31, 32, 77}) {
            const auto in = random_shares<double>(size);
            const auto rows = random_shares<double>(size * size + size);
            const auto dot_from = [&](std::size_t first) {
                return std::inner_product(in.begin(), in.end(), &rows[first], 0.0);
            };
            std::vector<double> out(size);
            const auto error = [&](auto expected) {
                double sum = 0;
                for (std::size_t i = 0; i < size; ++i) sum += std::abs(out[i] - expected(i));
                return sum;
            };
            predict::multiply(rows, in, out);
            CHECK(error([&](std::size_t i) { return dot_from(i * size); }) < 1e-11);
            predict::slide(in, rows, out);
            CHECK(error(dot_from) < 1e-11);
            predict::separate(rows, in, out);
            CHECK(error([&](std::size_t i) {
                      return std::inner_product(in.begin(), in.end(), &rows[i * size], 0.0, std::plus(),
                                                [](double a, double b) { return (a - b) * (a - b); });
                  }) < 1e-11);
            predict::stretch(in, 0.5, 3, 1, out);
            CHECK(error([&](std::size_t i) { return (in[i] - 0.5) * 3 + 1; }) < 1e-11);
            predict::decay(in, -9, out);
            CHECK(error([&](std::size_t i) { return std::exp(-9 * in[i]); }) < 1e-11);
            CHECK(std::abs(predict::sum(in) - std::accumulate(in.begin(), in.end(), 0.0)) < 1e-11);
            CHECK(std::abs(predict::dot(in, std::span(rows).first(size)) - dot_from(0)) < 1e-11);
        }
    });
}

TEST_CASE("each lane of a block gives what its sample gives alone") {
    using namespace predict;
    on_every_instruction_set([] {
        constexpr std::size_t outputs = 3;
        for (const std::size_t size : {1, 5, 19}) {
            const auto samples = random_shares<double>(lane_count * size);
            const auto rows = random_shares<double>(outputs * size);
            std::vector<Lanes> block(size);
            for (std::size_t i = 0; i < samples.size(); ++i) block[i % size][i / size] = samples[i];
            std::vector<Lanes> together(2 * outputs);
            multiply(rows, block, std::span(together).first(outputs));
            separate(rows, block, std::span(together).last(outputs));
            together.insert(together.end(), {sum(block), dot(block, block)});
            for (std::size_t lane = 0; lane < lane_count; ++lane) {
                const Values in = Values(samples).subspan(lane * size, size);
                std::vector<double> alone(2 * outputs);
                multiply(rows, in, std::span(alone).first(outputs));
                separate(rows, in, std::span(alone).last(outputs));
                alone.insert(alone.end(), {sum(in), dot(in, in)});
                for (std::size_t i = 0; i < alone.size(); ++i)
                    CHECK(std::abs(together[i][lane] - alone[i]) < 1e-12);
            }
        }
    });
}

TEST_CASE("the sums of minima agree with plain ones") {
    on_every_instruction_set([] {
        constexpr std::size_t columns = 48;
        const auto a = random_shares<float>(4 * columns);
        const auto b = random_shares<float>(8 * columns);
        std::vector<float> out(32);
        train::sum_minima(a, b, columns, out.data());
        for (std::size_t pair = 0; pair < out.size(); ++pair) {
            double sum = 0;
            for (std::size_t k = 0; k < columns; ++k)
                sum += std::min(a[pair / 8 * columns + k], b[pair % 8 * columns + k]);
            CHECK(out[pair] == Approx(sum));
        }
    });
}

}  // namespace albedo::test
