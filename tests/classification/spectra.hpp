#pragma once

#include <algorithm>
#include <cmath>
#include <random>

#include "support/support.hpp"

namespace albedo::test {

/// Two classes that differ by `contrast` in a band. Each `repeats` rows are views of one seed.
inline Table spectra(int rows, double contrast, unsigned seed = 1, int repeats = 1) {
    std::mt19937 random(seed);
    std::normal_distribution<double> normal(0, 0.01);
    Table table{{{"label"}, {"specimen"}}, {AxisUnit::nanometre}, Quantity::reflectance};
    for (int point = 0; point < 30; ++point) table.axis.values.push_back(500 + 10 * point);
    std::vector<double> own(30);
    for (int row = 0; row < rows; ++row) {
        const int kind = row / repeats % 2;
        table.columns[0].cells.emplace_back(kind == 0 ? "a" : "b");
        table.columns[1].cells.push_back(std::to_string(row / repeats));
        if (row % repeats == 0) std::ranges::generate(own, [&] { return normal(random); });
        for (int point = 0; point < 30; ++point)
            table.spectra.push_back(0.3 + 0.01 * point +
                                    kind * contrast * std::exp(-std::pow((point - 12) / 3.0, 2)) +
                                    own[point] + normal(random) / 20);
    }
    return table;
}

}  // namespace albedo::test
