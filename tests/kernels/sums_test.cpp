#include "imaging/sums.hpp"

#include <cmath>
#include <random>

#include "instruction_sets.hpp"

namespace albedo::test {

TEST_CASE("sums over any pixels skip the invalid, and keep a small spread of large values") {
    on_every_instruction_set([] {
        std::mt19937 random(1);
        for (const int width : {1, 7, 16, 33, 700}) {
            const Region area{5, 3, width, 40};
            std::vector<float> values(area.pixels() + imaging::sums_padding, NAN);
            std::vector<std::uint8_t> mask(area.pixels());
            std::vector<double> valid;
            for (std::size_t i = 0; i < mask.size(); ++i) {
                mask[i] = random() % 30 == 0 ? 0 : 1;
                values[i] = i % 17 == 0   ? NAN
                            : i % 29 == 0 ? INFINITY
                                          : static_cast<float>(60'000 + random() % 20);
                if (mask[i] != 0 && std::isfinite(values[i])) valid.push_back(values[i]);
            }
            const auto count = static_cast<double>(valid.size());
            double mean = 0;
            double variance = 0;
            for (const double value : valid) mean += value / count;
            for (const double value : valid) variance += (value - mean) * (value - mean) / count;

            const imaging::Sums sums = sum_over(imaging::Pixels(mask, area), values.data(), area);
            CHECK(sums.count == valid.size());
            CHECK(std::abs(sums.mean - mean) < 1e-5);
            CHECK(std::abs(sums.spread - std::sqrt(variance)) < 1e-5);
        }
    });
}

}  // namespace albedo::test
