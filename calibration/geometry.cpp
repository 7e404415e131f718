#include "calibration/geometry.hpp"

#include <algorithm>
#include <cmath>

#include <Eigen/QR>

#include "calibration/lattice.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"

namespace albedo::calibration {
namespace {

constexpr std::size_t least_dots = 30;
constexpr std::size_t dots_for_fifth_order = 150;
constexpr double least_coverage = 0.7;
constexpr double worst_residual_px = 0.5;

/// A polynomial from places on the plate to the sensor.
class PlateMap {
public:
    /// Leaves out dots that lie far off a first fit, such as those with dust on them.
    explicit PlateMap(std::vector<NumberedDot> dots) : order_(dots.size() >= dots_for_fifth_order ? 5 : 3) {
        for (const NumberedDot& dot : dots) reach_ = std::max(reach_, std::abs(dot.place));
        const double limit = 5 * median(fit(dots)) + 0.01;
        std::erase_if(
            dots, [&](const NumberedDot& dot) { return std::abs((*this)(dot.place) - dot.seen) > limit; });
        for (const double distance : fit(dots)) residual_ += distance * distance;
        residual_ = std::sqrt(residual_ / static_cast<double>(dots.size()));
    }

    Complex operator()(Complex place) const {
        const Terms values = terms(place);
        return {values.dot(weights_.col(0)), values.dot(weights_.col(1))};
    }

    double residual() const { return residual_; }

private:
    using Terms = Eigen::Matrix<double, Eigen::Dynamic, 1, 0, 21>;

    Terms terms(Complex place) const {
        Terms values((order_ + 1) * (order_ + 2) / 2);
        double x_power = 1;
        for (int i = 0, term = 0; i <= order_; ++i, x_power *= place.real() / reach_) {
            double product = x_power;
            for (int j = i; j <= order_; ++j, product *= place.imag() / reach_) values(term++) = product;
        }
        return values;
    }

    /// Returns each dot's distance from the fit.
    std::vector<double> fit(const std::vector<NumberedDot>& dots) {
        Eigen::MatrixXd design(dots.size(), terms(0).size());
        Eigen::MatrixXd seen(dots.size(), 2);
        for (Eigen::Index row = 0; const NumberedDot& dot : dots) {
            design.row(row) = terms(dot.place);
            seen.row(row++) << dot.seen.real(), dot.seen.imag();
        }
        weights_ = design.colPivHouseholderQr().solve(seen);
        const Eigen::VectorXd distances = (design * weights_ - seen).rowwise().norm();
        return {distances.begin(), distances.end()};
    }

    int order_;
    double reach_ = 1;
    double residual_ = 0;
    Eigen::MatrixXd weights_;
};

void check_count(std::size_t dots, std::size_t band) {
    if (dots < least_dots)
        fail(ErrorCode::calibration, "band {} shows {} dots in a square pattern, and {} are needed; {}",
             band + 1, dots, least_dots, "check that the dotted plate is in place and in focus");
}

PlateMap fit_band(const std::vector<NumberedDot>& dots, std::size_t band, int width, int height) {
    check_count(dots.size(), band);
    const auto extent = [&](auto coordinate) {
        const auto [least, most] = std::ranges::minmax(dots, {}, coordinate);
        return coordinate(most) - coordinate(least);
    };
    if (extent([](const NumberedDot& dot) { return dot.seen.real(); }) < least_coverage * width ||
        extent([](const NumberedDot& dot) { return dot.seen.imag(); }) < least_coverage * height)
        fail(ErrorCode::calibration,
             "in band {} the dots do not fill the view; centre the plate, or use a larger one", band + 1);
    PlateMap map(dots);
    if (!(map.residual() <= worst_residual_px))
        fail(ErrorCode::calibration, "in band {} the dots lie {:.2f} px off a smooth pattern; {}", band + 1,
             map.residual(), "clean the plate and lay it flat");
    return map;
}

/// The undistorted grid, as a similarity from its pixels to places on the plate.
struct Grid {
    Complex middle;
    Complex middle_place;
    Complex step;  ///< From one dot to the next, in pixels.

    Complex place(int x, int y) const { return middle_place + (Complex(x, y) - middle) / step; }
};

bool stays_on_sensor(const Grid& grid, const PlateMap& map, int width, int height) {
    constexpr int probes = 32;
    constexpr double margin = 0.1;
    const auto inside = [&](int x, int y) {
        const Complex off = map(grid.place(x, y)) - grid.middle;
        return std::abs(off.real()) < grid.middle.real() - margin &&
               std::abs(off.imag()) < grid.middle.imag() - margin;
    };
    for (int i = 0; i <= probes; ++i) {
        const int x = i * (width - 1) / probes;
        const int y = i * (height - 1) / probes;
        if (!inside(x, 0) || !inside(x, height - 1) || !inside(0, y) || !inside(width - 1, y)) return false;
    }
    return true;
}

Grid widest_grid(const std::vector<PlateMap>& maps, Complex middle, int width, int height) {
    const PlateMap& central = maps[maps.size() / 2];
    Grid grid{middle};
    for (int round = 0; round < 4; ++round) {
        grid.step = central(grid.middle_place + 0.5) - central(grid.middle_place - 0.5);
        grid.middle_place += (middle - central(grid.middle_place)) / grid.step;
    }
    const Complex natural = grid.step;
    double too_wide = 0.8;
    double fitting = 1.5;
    for (int round = 0; round < 20; ++round) {
        const double zoom = (too_wide + fitting) / 2;
        grid.step = natural * zoom;
        const bool fits = std::ranges::all_of(
            maps, [&](const PlateMap& map) { return stays_on_sensor(grid, map, width, height); });
        (fits ? fitting : too_wide) = zoom;
    }
    grid.step = natural * fitting;
    return grid;
}

Warp sample_warp(const Grid& grid, const PlateMap& map, int width, int height) {
    Warp warp;
    for (int y = 0; y < Warp::nodes(height) * Warp::spacing; y += Warp::spacing)
        for (int x = 0; x < Warp::nodes(width) * Warp::spacing; x += Warp::spacing) {
            const Complex shift = map(grid.place(x, y)) - Complex(x, y);
            warp.shift_x.push_back(static_cast<float>(shift.real()));
            warp.shift_y.push_back(static_cast<float>(shift.imag()));
        }
    return warp;
}

}  // namespace

Geometry fit_geometry(const std::vector<std::vector<Point>>& dots, int width, int height, double pitch_mm) {
    const Complex middle((width - 1) / 2.0, (height - 1) / 2.0);
    const std::size_t central = dots.size() / 2;
    check_count(dots[central].size(), central);
    const LatticeOrigin origin = find_origin(dots[central], middle);

    std::vector<PlateMap> maps;
    for (std::size_t band = 0; band < dots.size(); ++band)
        maps.push_back(fit_band(number_dots(dots[band], origin), band, width, height));
    const Grid grid = widest_grid(maps, middle, width, height);

    Geometry geometry{std::vector<Warp>(maps.size()), pitch_mm / std::abs(grid.step),
                      std::ranges::max(maps, {}, &PlateMap::residual).residual()};
    parallel_for(maps.size(), [&](std::size_t band) {
        geometry.warps[band] = sample_warp(grid, maps[band], width, height);
    });
    return geometry;
}

}  // namespace albedo::calibration
