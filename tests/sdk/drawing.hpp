// Scenes with known shapes, for the tests of imaging.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <vector>

#include "albedo/albedo.hpp"

namespace albedo::test {

/// Whether a point lies in a shape, in the shape's own coordinates.
using Figure = std::function<bool(double, double)>;
using Levels = std::vector<float>;

inline Figure ellipse(double along, double across) {
    return [=](double x, double y) { return std::hypot(x / along, y / across) < 1; };
}

inline Figure rectangle(double along, double across) {
    return [=](double x, double y) { return std::abs(x) < along && std::abs(y) < across; };
}

inline Cube plain(const CubeInfo& info, const Levels& levels) {
    Cube cube(info);
    for (std::size_t band = 0; band < levels.size(); ++band) std::ranges::fill(cube.band(band), levels[band]);
    return cube;
}

inline Cube photo(int width, int height, const Levels& colour) {
    return plain({width, height, Axis{AxisUnit::index, {1, 2, 3}}, Quantity::counts, 0, 255}, colour);
}

/// A pixel on the edge is mixed by how much of it the figure covers. No figure reaches beyond `reach`.
inline void draw(const Cube& cube, const Figure& figure, Point centre, double angle, const Levels& levels,
                 int reach = 50) {
    const std::complex<double> turn = std::polar(1.0, -angle);
    const auto cover = [&](int x, int y, int steps) {
        int inside = 0;
        for (int row = 0; row < steps; ++row)
            for (int column = 0; column < steps; ++column) {
                const double spread = steps == 2 ? 3 : 1;
                const auto at = turn * std::complex(x - centre.x + spread * ((column + 0.5) / steps - 0.5),
                                                    y - centre.y + spread * ((row + 0.5) / steps - 0.5));
                inside += figure(at.real(), at.imag()) ? 1 : 0;
            }
        return static_cast<float>(inside) / static_cast<float>(steps * steps);
    };
    const Region frame = cube.frame();
    for (int y = std::max(0, static_cast<int>(centre.y) - reach);
         y < std::min<double>(frame.height, centre.y + reach); ++y)
        for (int x = std::max(0, static_cast<int>(centre.x) - reach);
             x < std::min<double>(frame.width, centre.x + reach); ++x) {
            float share = cover(x, y, 2);
            if (share == 0) continue;
            if (share < 1) share = cover(x, y, 8);
            for (std::size_t band = 0; band < levels.size(); ++band) {
                float& value = cube.band(band)[static_cast<std::size_t>(y) * frame.width + x];
                value = std::lerp(value, levels[band], share);
            }
        }
}

}  // namespace albedo::test
