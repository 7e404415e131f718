#include "calibration/correction.hpp"

#include <cmath>
#include <random>

#include "core/statistics.hpp"
#include "instruction_sets.hpp"

namespace albedo::test {
namespace {

using namespace calibration;

struct RandomBand {
    RandomBand(std::mt19937& random, int across, int down, float steepness) : width(across), height(down) {
        field = {.counts_per_step = 1.0 / 16,
                 .saturation = 4095,
                 .white_reflectance = 0.98,
                 .dark_reflectance = 0.02};
        for (int i = 0; i < width * height; ++i) {
            counts.push_back(random() % 500 == 0 ? 4095 : random() % 4000);
            field.dark.push_back(900 + random() % 300);
            field.white.push_back(random() % 500 == 0 ? 0 : 30'000 + random() % 20'000);
        }
        // Sixteenths, so that single and double precision agree on which pixels are neighbours.
        const auto shift = [&] {
            return std::round(16 * std::uniform_real_distribution(-steepness, steepness)(random)) / 16;
        };
        const float common = shift();
        for (int i = 0; steepness > 0 && i < Warp::nodes(width) * Warp::nodes(height); ++i) {
            warp.shift_x.push_back(3 * common + shift());
            warp.shift_y.push_back(1.5F + shift());
        }
    }

    double reflectance(int x, int y) const {
        if (x < 0 || y < 0 || x >= width || y >= height) return not_a_number;
        const int i = y * width + x;
        if (counts[i] >= 4095 || field.white[i] <= field.dark[i]) return not_a_number;
        return 0.02 +
               0.96 * (counts[i] - field.dark[i] / 16.0) / (field.white[i] / 16.0 - field.dark[i] / 16.0);
    }

    template <class Grid>
    static double bilinear(double x, double y, Grid at) {
        const int i = static_cast<int>(std::floor(x));
        const int j = static_cast<int>(std::floor(y));
        const double u = x - i;
        const double v = y - j;
        return (1 - v) * ((1 - u) * at(i, j) + u * at(i + 1, j)) +
               v * ((1 - u) * at(i, j + 1) + u * at(i + 1, j + 1));
    }

    /// The plain version, in double precision.
    double expected(int x, int y) const {
        if (warp.shift_x.empty()) return reflectance(x, y);
        const auto shift = [&](const std::vector<float>& nodes) {
            return bilinear(x / 16.0, y / 16.0,
                            [&](int i, int j) { return double{nodes[j * Warp::nodes(width) + i]}; });
        };
        return bilinear(x + shift(warp.shift_x), y + shift(warp.shift_y),
                        [&](int i, int j) { return reflectance(i, j); });
    }

    int mismatches(Region region) const {
        LargeVector<float> out(region.pixels());
        correct({width, height, std::span(counts), field, warp}, region, out);
        int count = 0;
        for (int i = 0; const float value : out) {
            const double wanted = expected(region.x + i % region.width, region.y + i / region.width);
            count += (std::isnan(wanted) ? std::isnan(value) : std::abs(value - wanted) < 2e-6) ? 0 : 1;
            ++i;
        }
        return count;
    }

    int width;
    int height;
    std::vector<std::uint16_t> counts;
    FlatField<std::uint16_t> field;
    Warp warp;
};

}  // namespace

TEST_CASE("the fused kernel agrees with plain double precision for any size, region and warp") {
    on_every_instruction_set([] {
        std::mt19937 random(1);
        const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
        for (const float steepness : {0.0F, 0.2F, 0.7F, 1.5F, 3.0F, 9.0F, 25.0F})
            for (int round = 0; round < 8; ++round) {
                const RandomBand band(random, 1 + below(70), 1 + below(50), steepness);
                const int x = below(band.width);
                const int y = below(band.height);
                CHECK(band.mismatches({0, 0, band.width, band.height}) == 0);
                CHECK(band.mismatches({x, y, 1 + below(band.width - x), 1 + below(band.height - y)}) == 0);
            }
    });
}

TEST_CASE("the fused kernel agrees also where it writes past the cache") {
    on_every_instruction_set([] {
        std::mt19937 random(2);
        for (const int width : {512, 509})
            CHECK(RandomBand(random, width, 260, 0.6F).mismatches({0, 0, width, 260}) == 0);
    });
}

}  // namespace albedo::test
