#include "calibration/lattice.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <set>
#include <utility>

#include "core/statistics.hpp"

namespace albedo::calibration {
namespace {

/// How far a dot may lie from where its neighbour says, in pitches.
constexpr double step_tolerance = 0.25;

/// The steps to the next column and to the next row.
using Steps = std::array<Complex, 2>;

Complex median_of(const std::vector<Complex>& points) {
    std::vector<double> x(points.size());
    std::vector<double> y(points.size());
    std::ranges::transform(points, x.begin(), [](Complex point) { return point.real(); });
    std::ranges::transform(points, y.begin(), [](Complex point) { return point.imag(); });
    return {median(x), median(y)};
}

/// The usual way from one of these dots to the nearest that lies about in that direction.
Complex usual_step(const std::vector<Complex>& dots, Complex direction) {
    std::vector<Complex> steps;
    for (const Complex dot : dots) {
        std::optional<Complex> best;
        for (const Complex other : dots)
            if (const Complex step = other - dot; step != 0.0 && std::abs(std::arg(step / direction)) < 0.5 &&
                                                  (!best || std::norm(step) < std::norm(*best)))
                best = step;
        if (best) steps.push_back(*best);
    }
    return median_of(steps);
}

Steps find_steps(const std::vector<Complex>& dots) {
    // The fourth power is the same for all four neighbours of a dot.
    Complex direction4;
    for (const Complex dot : dots) {
        const auto distance = [&](Complex other) { return other == dot ? 1e30 : std::norm(other - dot); };
        direction4 += std::polar(1.0, 4 * std::arg(std::ranges::min(dots, {}, distance) - dot));
    }
    const Complex right = std::polar(1.0, std::arg(direction4) / 4);
    return {usual_step(dots, right), usual_step(dots, right * Complex(0, 1))};
}

std::vector<NumberedDot> grow(const DotIndex& index, Complex origin, Steps first_steps) {
    const auto key = [](Complex point) { return std::pair(point.real(), point.imag()); };
    std::vector<NumberedDot> numbered{{0, origin}};
    std::set places{key(0)};
    std::set taken{key(origin)};
    std::deque<Steps> steps{first_steps};
    for (std::size_t from = 0; from < numbered.size(); ++from, steps.pop_front())
        for (const int axis : {0, 1})
            for (const double sign : {1.0, -1.0}) {
                Steps own = steps.front();
                const NumberedDot dot = numbered[from];
                const Complex place = dot.place + sign * (axis == 0 ? Complex(1) : Complex(0, 1));
                if (places.contains(key(place))) continue;
                const auto seen =
                    index.nearest(dot.seen + sign * own.at(axis),
                                  step_tolerance * std::min(std::abs(own[0]), std::abs(own[1])));
                if (!seen || !taken.insert(key(*seen)).second) continue;
                places.insert(key(place));
                numbered.push_back({place, *seen});
                // A single dot that dust has moved must not lead the grid astray.
                own.at(axis) += 0.6 * (sign * (*seen - dot.seen) - own.at(axis));
                steps.push_back(own);
            }
    return numbered;
}

}  // namespace

DotIndex::DotIndex(std::vector<Point> dots) : dots_(std::move(dots)) {
    std::ranges::sort(dots_, {}, &Point::x);
}

std::optional<Complex> DotIndex::nearest(Complex point, double radius) const {
    std::optional<Complex> best;
    double least = radius * radius;
    for (auto dot = std::ranges::lower_bound(dots_, point.real() - radius, {}, &Point::x);
         dot != dots_.end() && dot->x < point.real() + radius; ++dot)
        if (const double distance = std::norm(Complex(dot->x, dot->y) - point); distance < least) {
            least = distance;
            best = {dot->x, dot->y};
        }
    return best;
}

std::vector<NumberedDot> number_dots(std::vector<Point> dots) {
    if (dots.size() < least_dots) return {};
    std::vector<Complex> central(dots.size());
    std::ranges::transform(dots, central.begin(), [](Point dot) { return Complex(dot.x, dot.y); });
    const auto kept = std::min<std::ptrdiff_t>(std::ssize(central), 49);
    std::ranges::partial_sort(central, central.begin() + kept, {},
                              [middle = median_of(central)](Complex dot) { return std::norm(dot - middle); });
    central.resize(kept);
    const Steps steps = find_steps(central);

    // The first may be dust.
    const std::size_t count = dots.size();
    const DotIndex index(std::move(dots));
    std::vector<NumberedDot> best;
    for (std::size_t origin = 0; origin < 8 && 2 * best.size() < count; ++origin)
        if (auto grid = grow(index, central[origin], steps); grid.size() > best.size())
            best = std::move(grid);
    return best;
}

}  // namespace albedo::calibration
