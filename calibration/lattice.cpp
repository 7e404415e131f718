#include "calibration/lattice.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <set>
#include <utility>

#include "core/statistics.hpp"

namespace albedo::calibration {
namespace {

/// How far a dot may lie from where its neighbour says, in pitches.
constexpr double tolerance = 0.3;

constexpr std::array<Complex, 4> quarter_turns{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

Complex complex_of(Point point) {
    return {point.x, point.y};
}

/// `dots` are sorted by x.
std::optional<Complex> dot_near(const std::vector<Point>& dots, Complex expected, double radius) {
    for (auto dot = std::ranges::lower_bound(dots, expected.real() - radius, {}, &Point::x);
         dot != dots.end() && dot->x < expected.real() + radius; ++dot)
        if (std::norm(complex_of(*dot) - expected) < radius * radius) return complex_of(*dot);
    return std::nullopt;
}

}  // namespace

LatticeOrigin find_origin(const std::vector<Point>& dots, Complex middle) {
    std::vector<Complex> nearest(dots.size());
    std::ranges::transform(dots, nearest.begin(), complex_of);
    std::ranges::sort(nearest, {}, [&](Complex dot) { return std::norm(dot - middle); });
    nearest.resize(std::min<std::size_t>(nearest.size(), 25));

    // The fourth power is the same for all four neighbours of a dot.
    std::vector<double> lengths;
    Complex direction4;
    for (const Complex dot : nearest) {
        const Complex step =
            std::ranges::min(nearest, {},
                             [&](Complex other) { return other == dot ? 1e30 : std::norm(other - dot); }) -
            dot;
        lengths.push_back(std::abs(step));
        direction4 += std::polar(1.0, 4 * std::arg(step));
    }
    return {nearest.front(), std::polar(median(lengths), std::arg(direction4) / 4)};
}

std::vector<NumberedDot> number_dots(std::vector<Point> dots, LatticeOrigin origin) {
    struct Front {
        NumberedDot dot;
        Complex step;
    };
    std::ranges::sort(dots, {}, &Point::x);
    std::vector<NumberedDot> numbered;
    std::set<std::pair<double, double>> places{{0, 0}};

    // A band may have lost the origin's own dot; its place then still leads to its neighbours.
    const auto first = dot_near(dots, origin.dot, tolerance * std::abs(origin.step));
    if (first) numbered.push_back({0, *first});
    for (std::deque<Front> fronts{{{0, first.value_or(origin.dot)}, origin.step}};
         !fronts.empty() && numbered.size() < dots.size(); fronts.pop_front()) {
        const auto [from, step] = fronts.front();
        for (const Complex turn : quarter_turns) {
            const Complex place = from.place + turn;
            const auto seen = dot_near(dots, from.seen + turn * step, tolerance * std::abs(step));
            if (!seen || !places.emplace(place.real(), place.imag()).second) continue;
            numbered.push_back({place, *seen});
            fronts.push_back({numbered.back(), (*seen - from.seen) / turn});
        }
    }
    return numbered;
}

}  // namespace albedo::calibration
