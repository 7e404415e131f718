#include "calibration/geometry.hpp"

#include <cmath>
#include <complex>
#include <random>

#include "calibration/dots.hpp"
#include "support/support.hpp"

namespace albedo::test {
namespace {

using namespace calibration;
using Complex = std::complex<double>;

constexpr int side = 480;

/// A plate of so many dots each way from its middle, seen through `lens`.
std::vector<Point> plate(double turn, const std::function<Complex(Complex)>& lens, int reach = 20) {
    std::vector<Point> dots;
    for (int row = -reach; row <= reach; ++row)
        for (int column = -reach; column <= reach; ++column) {
            const Complex ideal = Complex(column, row) * std::polar(25.0, turn);
            const Complex dot = lens(ideal) + Complex(240, 240);
            if (std::abs(ideal) < 400 && std::min(dot.real(), dot.imag()) > 12 &&
                std::max(dot.real(), dot.imag()) < side - 12)
                dots.push_back({dot.real(), dot.imag()});
        }
    return dots;
}

std::function<Complex(Complex)> shifted_by(Complex shift) {
    return [=](Complex dot) { return dot + shift; };
}

/// A tilted plate, and barrel distortion about a point off the middle.
Complex barrel(Complex dot) {
    const Complex off = dot / (1 + 2e-4 * dot.real()) - Complex(20, -12);
    return Complex(20, -12) + off * (1 - 5e-7 * std::norm(off));
}

/// Under light that falls to a third, with noise and dust.
Cube photo(const std::vector<Point>& dots, bool dark) {
    Cube cube(CubeInfo{side, side, Axis{AxisUnit::index, {1}}});
    std::mt19937 random(1);
    std::vector<double> cover(cube.values().size());
    const auto paint = [&](Point at, double radius) {
        for (int y = static_cast<int>(at.y) - 8; y <= at.y + 8; ++y)
            for (int x = static_cast<int>(at.x) - 8; x <= at.x + 8; ++x)
                cover[y * side + x] =
                    std::max(cover[y * side + x],
                             std::clamp(0.5 + (radius - std::hypot(x - at.x, y - at.y)) / 1.5, 0.0, 1.0));
    };
    for (const Point dot : dots)
        if (random() % 20 != 0) paint(dot, 5);
    for (int speck = 0; speck < 25; ++speck)
        paint({20.0 + static_cast<double>(random() % 440), 20.0 + static_cast<double>(random() % 440)},
              1.0 + speck % 4);
    for (std::size_t i = 0; i < cover.size(); ++i) {
        const double light = 1 - 0.67 * static_cast<double>(i % side) / side;
        cube.values()[i] = static_cast<float>(light * (dark ? 200 - 170 * cover[i] : 30 + 170 * cover[i]) +
                                              static_cast<double>(random() % 7));
    }
    return cube;
}

}  // namespace

TEST_CASE("bands are registered however the plate is turned, with dots missing and dust among them") {
    const double turn = GENERATE(0.0, 0.3, 0.785, -1.2);
    std::vector<Point> shifted = plate(turn, shifted_by({1.5, -2.25}));
    std::erase_if(shifted, [](Point dot) { return std::hypot(dot.x - 240, dot.y - 240) < 10; });
    shifted[40].x += 2;
    shifted.push_back({253, 251});
    const Geometry geometry({shifted, plate(turn, shifted_by(0))}, side, side);
    CHECK(geometry.figures().rms_after_px < 1e-5);
    const CommonGrid grid = geometry.common_grid();
    for (std::size_t node = 0; node < grid.warps[0].shift_x.size(); node += 37) {
        CHECK(grid.warps[0].shift_x[node] - grid.warps[1].shift_x[node] == Approx(1.5).margin(1e-4));
        CHECK(grid.warps[0].shift_y[node] - grid.warps[1].shift_y[node] == Approx(-2.25).margin(1e-4));
    }
    // The view narrows just enough for the shifted band to cover it.
    CHECK(grid.pitch_px == Approx(25 * 239.5 / (239.5 - 2.35)).epsilon(1e-4));
}

TEST_CASE(
    "a photo gives the lens, its centre and a band's scale, in uneven light and with either kind of dots") {
    const bool dark = GENERATE(true, false);
    const GeometryFit fit =
        fit_geometry({photo(plate(0.5, [](Complex dot) { return 1.004 * barrel(dot); }), dark),
                      photo(plate(0.5, barrel), dark)});
    CHECK(static_cast<double>(fit.dots) > 0.88 * static_cast<double>(plate(0.5, barrel).size()));
    CHECK(fit.centre.x == Approx(260).margin(2));
    CHECK(fit.centre.y == Approx(228).margin(2));
    CHECK(fit.rotation_degrees == Approx(28.65).margin(0.3));
    CHECK(fit.bands[0].scale == Approx(1.004).margin(1e-4));
    CHECK(fit.rms_before_px > 1);
    CHECK(fit.rms_after_px < 0.06);
    CHECK(fit.line_rms_after_px < 0.04);
}

TEST_CASE("a plate that covers half of the view gives the same map as one that fills it") {
    const auto grid_of = [](int reach) {
        return Geometry({plate(0, barrel, reach)}, side, side).common_grid();
    };
    const Warp whole = grid_of(20).warps[0];
    const Warp part = grid_of(5).warps[0];
    for (std::size_t node = 0; node < whole.shift_x.size(); ++node)
        REQUIRE(std::hypot(whole.shift_x[node] - part.shift_x[node],
                           whole.shift_y[node] - part.shift_y[node]) < 0.05);
}

TEST_CASE("the error is that of dots left out, so noise cannot be fitted away") {
    std::mt19937 random(1);
    std::normal_distribution<double> noise(0, 0.2);
    const auto noisy = [&](Complex dot) { return dot + Complex(noise(random), noise(random)); };
    const Geometry geometry({plate(0, noisy, 2)}, side, side);
    random.seed(1);
    noise.reset();
    double sum = 0;
    for (int i = 0; i < 50; ++i) sum += std::pow(noise(random), 2);
    CHECK(geometry.figures().rms_after_px > std::sqrt(sum / 25));
}

TEST_CASE("a plate that is missing, too small or not square is refused") {
    CHECK_FAILS(Geometry({plate(0, barrel), std::vector<Point>()}, side, side), calibration,
                "band 2 shows 0 dots");
    CHECK_FAILS(Geometry({plate(0, barrel, 4)}, side, side).common_grid(), calibration,
                "span only 41% of the view");
    const auto stretched = [](Complex dot) { return Complex(dot.real(), 1.4 * dot.imag()); };
    CHECK_FAILS(Geometry({plate(0, stretched)}, side, side).common_grid(), calibration, "no square grid");
    CHECK_FAILS(fit_geometry({photo({}, true)}), calibration, "no grid of dots");
}

}  // namespace albedo::test
