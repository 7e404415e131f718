#include <cmath>
#include <numbers>

#include "support/support.hpp"

namespace albedo::test {
namespace {

Cube filled(int width, int height, std::vector<float> levels, double saturation = 4095) {
    Cube cube({width, height, {AxisUnit::nanometre, {500, 900}}, Quantity::unstated, 0, saturation});
    for (std::size_t band = 0; band < 2; ++band) std::ranges::fill(cube.band(band), levels[band]);
    return cube;
}

/// With an edge that is blurred over two pixels.
void paint_disc(const Cube& cube, Point centre, double radius, std::vector<float> levels) {
    for (std::size_t band = 0; band < 2; ++band)
        for (int i = 0; float& value : cube.band(band)) {
            const int row = i / cube.info().width;
            const double outside = std::hypot(i++ % cube.info().width - centre.x, row - centre.y) - radius;
            value =
                std::lerp(value, levels[band], static_cast<float>(std::clamp(0.5 - outside / 2, 0.0, 1.0)));
        }
}

}  // namespace

TEST_CASE("seeds are found in reading order on a dark or a bright background, without dust and cut objects") {
    const float background = GENERATE(0.05F, 0.9F);
    const Cube cube = filled(200, 120, {background, background});
    paint_disc(cube, {100.3, 30}, 15, {0.2F, 0.6F});
    paint_disc(cube, {40, 36.5}, 12, {0.25F, 0.3F});
    paint_disc(cube, {70, 85}, 10, {0.3F, 0.5F});
    paint_disc(cube, {197, 60}, 12, {0.3F, 0.5F});
    paint_disc(cube, {150, 90}, 1.5, {0.3F, 0.5F});
    const Capture tray = Capture::of(cube);
    REQUIRE(tray.seeds().size() == 3);
    CHECK(tray.info().edge_objects == 1);
    const Seed& second = tray.seeds()[1];
    CHECK(second.centre.x == Approx(100.3).margin(0.02));
    CHECK(second.length == Approx(30).margin(0.1));
    CHECK(second.area == Approx(std::numbers::pi * 225).epsilon(0.005));
    CHECK(second.spectrum[1] == Approx(0.6).margin(1e-6));
    CHECK(tray.seeds()[0].spectrum[0] == Approx(0.25).margin(1e-6));
    CHECK(tray.table().has_column("length_px"));

    const Capture part = tray.within({0, 0, 100, 60});
    CHECK(part.seeds().size() == 1);
    CHECK(part.info().edge_objects == 1);
    CHECK(tray.averaged_over({{95, 25, 10, 8}}).seeds().at(0).spectrum[0] == Approx(0.2));
    CHECK_FAILS(tray.within({150, 0, 51, 10}), usage, "200 x 120");
}

TEST_CASE("up to 1% of invalid pixels are skipped and counted, and more make the band invalid") {
    const Cube cube = filled(20, 10, {1, 2});
    cube.band(0)[0] = cube.band(0)[1] = cube.band(1)[0] = cube.band(1)[1] = cube.band(1)[2] = 4095;
    const Seed region = Capture::of(cube).averaged_over({cube.frame()}).seeds().at(0);
    CHECK(region.spectrum[0] == 1);
    CHECK(std::isnan(region.spectrum[1]));
    CHECK(region.invalid == 5);
}

TEST_CASE("reflectance from files is not clipped, and bad data stays visible") {
    const Cube raw = filled(4, 2, {50, 1300});
    const Cube white = filled(4, 2, {1100, 1100});
    const Cube dark = filled(4, 2, {100, 100});
    raw.band(0)[1] = white.band(0)[2] = 4095;
    white.band(0)[3] = 100;
    const Cube result = reflectance(raw, white, dark);
    CHECK(result.spectrum(0, 0) == std::vector<double>{-0.05F, 1.2F});
    CHECK(result.invalid_count() == 3);
    CHECK(reflectance(raw, white, dark, {.certificates = Certificates{read_certificate("0.5")}})
              .spectrum(0, 0)[1] == Approx(0.6));

    CHECK_FAILS(reflectance(raw, dark, white), calibration, "swapped");
    CHECK_FAILS(reflectance(result, white, dark), mismatch, "already holds reflectance");
    CHECK_FAILS(reflectance(raw, filled(5, 2, {1, 1}), dark), mismatch,
                "white reference differs in its width");
    const Cube line = filled(4, 7, {1100, 2100});
    CHECK_FAILS(reflectance(raw, line, dark), mismatch, "--references line");
    CHECK(reflectance(raw, line, dark, {References::line}).spectrum(3, 1)[1] == Approx(0.6));
}

}  // namespace albedo::test
