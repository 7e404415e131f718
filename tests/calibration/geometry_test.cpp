#include "calibration/geometry.hpp"

#include <cmath>
#include <complex>

#include "support/support.hpp"

namespace albedo::test {
namespace {

using namespace calibration;

constexpr int side = 480;

std::vector<Point> plate(double turn, std::complex<double> shift, int reach = 20) {
    std::vector<Point> dots;
    for (int row = -reach; row <= reach; ++row)
        for (int column = -reach; column <= reach; ++column) {
            const auto dot = std::complex<double>(column, row) * std::polar(25.0, turn) + shift +
                             std::complex(240.0, 240.0);
            if (std::min(dot.real(), dot.imag()) > 5 && std::max(dot.real(), dot.imag()) < side - 5)
                dots.push_back({dot.real(), dot.imag()});
        }
    return dots;
}

}  // namespace

TEST_CASE("bands are registered however the plate is turned, with dots missing and dust among them") {
    const double turn = GENERATE(0.0, 0.3, 0.785, -1.2);
    std::vector<Point> shifted = plate(turn, {1.5, -2.25});
    std::erase_if(shifted, [](Point dot) { return std::hypot(dot.x - 240, dot.y - 240) < 10; });
    shifted[40].x += 2;
    shifted.push_back({253, 251});
    const Geometry geometry = fit_geometry({shifted, plate(turn, 0)}, side, side, 2.0);
    CHECK(geometry.residual_px < 1e-6);
    for (std::size_t node = 0; node < geometry.warps[0].shift_x.size(); node += 37) {
        CHECK(geometry.warps[0].shift_x[node] - geometry.warps[1].shift_x[node] == Approx(1.5).margin(1e-4));
        CHECK(geometry.warps[0].shift_y[node] - geometry.warps[1].shift_y[node] ==
              Approx(-2.25).margin(1e-4));
    }
    // The view narrows just enough for the shifted band to cover it.
    CHECK(geometry.mm_per_pixel == Approx(2.0 / 25 * (239.5 - 2.35) / 239.5).epsilon(1e-4));
}

TEST_CASE("a plate that is missing or too small is refused") {
    CHECK_FAILS(fit_geometry({plate(0, 0), {}}, side, side, 2), calibration, "band 2 shows 0 dots");
    CHECK_FAILS(fit_geometry({plate(0, 0, 4)}, side, side, 2), calibration, "do not fill the view");
}

}  // namespace albedo::test
