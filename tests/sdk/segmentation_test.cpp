#include <numbers>
#include <random>

#include <opencv2/imgproc.hpp>

#include "drawing.hpp"
#include "imaging/blob.hpp"
#include "support/support.hpp"

namespace albedo::test {
namespace {

using std::numbers::pi;

const Levels paper{225, 225, 220};
const Levels tan{200, 160, 90};

bool kidney(double x, double y) {
    return ellipse(36, 20)(x, y - x * x / 150) && !ellipse(14, 14)(x, y - 25);
}

/// Light that falls off to the corners, and noise.
void photograph(const Cube& cube) {
    std::mt19937 random(1);
    std::normal_distribution<float> noise(0, 2);
    const Region frame = cube.frame();
    for (std::size_t band = 0; band < 3; ++band)
        for (int i = 0; float& value : cube.band(band)) {
            const int row = i / frame.width;
            const double away =
                std::hypot(1.0 * (i++ % frame.width) / frame.width - 0.4, 1.0 * row / frame.height - 0.5);
            value =
                std::clamp(value * static_cast<float>(1 - 0.7 * away * away) + noise(random), 0.0F, 255.0F);
        }
}

std::vector<std::string> flags(const Capture& tray) {
    return tray.table().column("flag").cells;
}

}  // namespace

TEST_CASE(
    "one seed never counts as several, nor touching ones as one, and both those and cut ones are flagged") {
    const double angle = GENERATE(0.0, 0.5, 1.3, 2.4);
    const Cube cube = photo(420, 200, paper);
    draw(cube, kidney, {60, 50}, angle, tan);
    draw(cube, ellipse(30, 18), {160, 50}, angle, tan);
    draw(cube, ellipse(5, 4), {157, 47}, 0, paper);
    draw(cube, ellipse(22, 22), {80, 140}, 0, tan);
    draw(cube, ellipse(22, 22), {80 + 42 * std::cos(angle / 4), 140 + 42 * std::sin(angle / 4)}, 0, tan);
    draw(cube, ellipse(22, 22), {372, 140}, 0, tan);
    draw(cube, ellipse(22, 22), {414, 140}, 0, tan);
    photograph(cube);
    const Capture tray = Capture::of(cube);
    CHECK(flags(tray) == std::vector<std::string>{"", "", "touching", "touching", "touching"});
    CHECK(tray.info().edge_objects == 1);
    for (const std::size_t index : {2, 3, 4})
        CHECK(tray.seeds().at(index).area == Approx(pi * 22 * 22).epsilon(0.03));
}

TEST_CASE("long seeds that lie side by side, and a ring of seeds, are split") {
    const Cube cube = photo(300, 160, {20, 20, 20});
    for (const double y : {60, 77, 94}) draw(cube, ellipse(36, 10), {70, y}, 0, paper);
    for (int i = 0; i < 3; ++i)
        draw(cube, ellipse(19, 19), {210 + 21 * std::cos(i * 2 * pi / 3), 80 + 21 * std::sin(i * 2 * pi / 3)},
             0, paper);
    const Capture tray = Capture::of(cube);
    REQUIRE(tray.seeds().size() == 6);
    for (const Seed& seed : tray.seeds()) CHECK(seed.area == Approx(pi * 360).epsilon(0.1));
}

TEST_CASE("seeds keep their size on any plain background, with uneven light, shadows, mottling and dust") {
    const std::array backgrounds{paper, Levels{400, 400, 400}, Levels{60, 140, 210}, Levels{15, 15, 15}};
    const Levels& background = backgrounds.at(GENERATE(range(0, 4)));
    Levels shadow = background;
    for (float& value : shadow) value *= 0.7F;
    const Cube cube = photo(400, 200, background);
    for (int i = 0; i < 8; ++i) {
        const int row = i / 4;
        const Point at{60.0 + i % 4 * 90, 55.0 + row * 85};
        draw(cube, ellipse(28, 17), {at.x + 7, at.y + 8}, i, shadow);
        draw(cube, ellipse(28, 17), at, i, tan);
        draw(cube,
             [](double x, double y) {
                 return ellipse(28, 17)(x, y) && std::sin(x / 2) * std::sin(y / 3) > 0.4;
             },
             at, i, {130, 60, 40});
        draw(cube, ellipse(3, 2.5), {at.x + 42, at.y - 35}, i, tan);
    }
    photograph(cube);
    const Capture tray = Capture::of(cube);
    REQUIRE(tray.seeds().size() == 8);
    CHECK(tray.info().rejected_objects >= 8);
    for (const Seed& seed : tray.seeds()) CHECK(seed.area == Approx(pi * 28 * 17).epsilon(0.06));
}

TEST_CASE("seeds are found within a wide invalid border, but a saturated background is refused") {
    const int border = GENERATE(2, 12, 45);
    const Cube cube =
        plain({300, 300, Axis{AxisUnit::nanometre, {660, 850}}, Quantity::reflectance}, {NAN, NAN});
    const auto fill_within_border = [&](auto value_of) {
        for (std::size_t band = 0; band < 2; ++band)
            for (int y = border; y < 300 - border; ++y)
                for (float& value : cube.band(band).subspan(y * 300 + border, 300 - 2 * border))
                    value = value_of(value);
    };
    fill_within_border([](float) { return 0.05F; });
    for (const double x : {90, 150, 210}) draw(cube, ellipse(20, 12), {x, 150}, 1, {0.4F, 0.6F});
    CHECK(Capture::of(cube).seeds().size() == 3);
    fill_within_border([](float value) { return value < 0.1F ? NAN : value; });
    CHECK_THROWS_WITH(Capture::of(cube), Catch::Contains("saturated or invalid"));
}

TEST_CASE("a blob of any shape paints the pixels that OpenCV fills") {
    cv::RNG random(1);
    for (int round = 0; round < 50; ++round) {
        cv::Mat1b noise(30, 40);
        random.fill(noise, cv::RNG::UNIFORM, 0, 100);
        for (const imaging::Blob& blob : imaging::blobs_of(noise > 20 + round, {7, -3})) {
            cv::Mat1b expected(blob.box.size(), uchar{0});
            cv::fillPoly(expected, blob.contours, 255, cv::LINE_8, 0, -blob.box.tl());
            REQUIRE(cv::countNonZero(blob.mask() != expected) == 0);
            REQUIRE(cv::countNonZero(blob.filled() != imaging::polygon_mask(blob.outer(), blob.box)) == 0);
        }
    }
}

TEST_CASE("an empty, unevenly lit background has no seeds") {
    const Cube cube = photo(GENERATE(1, 3, 300), 200, paper);
    photograph(cube);
    CHECK(Capture::of(cube).info().empty);
}

TEST_CASE("a dark seed that touches a bright one is found, with its own spectrum") {
    const Cube cube = plain({160, 100, Axis{AxisUnit::nanometre, {850}}, Quantity::reflectance}, {0.04F});
    draw(cube, ellipse(24, 18), {55, 50}, 0, {0.7F});
    draw(cube, ellipse(24, 18), {102, 50}, 0, {0.22F});
    const Capture tray = Capture::of(cube);
    REQUIRE(tray.seeds().size() == 2);
    CHECK(tray.seeds()[0].spectrum[0] == Approx(0.7).margin(0.002));
    CHECK(tray.seeds()[1].spectrum[0] == Approx(0.22).margin(0.002));
    CHECK(tray.seeds()[1].area == Approx(pi * 24 * 18).epsilon(0.04));
}

TEST_CASE("seeds are found on a sheet on a table, within a drawn frame and beside a card") {
    const bool on_table = GENERATE(false, true);
    const Cube cube = photo(360, 260, on_table ? Levels{110, 70, 40} : paper);
    draw(cube, rectangle(160, 110), {180, 130}, 0.03, paper, 200);
    draw(
        cube, [](double x, double y) { return rectangle(140, 90)(x, y) && !rectangle(138, 88)(x, y); },
        {180, 130}, 0, {0, 0, 60}, 200);
    draw(cube, rectangle(35, 25), {260, 90}, 0.1, {20, 20, 20});
    for (int i = 0; i < 6; ++i) draw(cube, ellipse(14, 9), {75.0 + 42 * i, 170}, i, tan);
    photograph(cube);
    CHECK(Capture::of(cube).seeds().size() == 6);
}

TEST_CASE("size limits are in mm where the scale is known, and a small weed's seed is then no dust") {
    const Cube cube = photo(400, 100, paper);
    for (const double x : {50, 140, 230}) draw(cube, ellipse(35, 25), {x, 50}, 0, tan);
    draw(cube, ellipse(8, 5), {310, 50}, 0, tan);
    draw(cube, ellipse(3, 3), {360, 50}, 0, tan);
    const Capture scaled = Capture::holding(cube, 0.1);
    CHECK(Capture::of(cube).seeds().size() == 3);
    CHECK(Capture::of(cube, {.min_length = 10}).seeds().size() == 4);
    CHECK(scaled.segmented().seeds().size() == 4);
    CHECK(scaled.segmented({.min_length = 2}).seeds().size() == 3);
    CHECK(scaled.segmented({.min_length = 0.5, .max_length = 2}).table().numbers("length_mm").at(0) ==
          Approx(1.6).margin(0.02));
    CHECK_FAILS(scaled.segmented({.min_length = 3, .max_length = 2}), usage, "size limits");
}

TEST_CASE("a mask or polygons take the place of seeds") {
    const Cube cube = photo(60, 40, {10, 20, 30});
    draw(cube, rectangle(10, 10), {19.5, 19.5}, 0, tan);
    const Capture tray = Capture::holding(cube);
    const Seed triangle = tray.averaged_within({{{10, 10}, {28, 10}, {10, 28}}}).seeds().at(0);
    CHECK(triangle.area == Approx(162));
    CHECK(triangle.spectrum == std::vector<double>{200, 160, 90});
    CHECK_FAILS(tray.averaged_within({{{0, 0}, {9, 9}, {9, 0}, {0, 9}}}), usage, "crosses itself");
    CHECK_FAILS(tray.averaged_within({{{0, 0}, {90, 9}, {9, 0}}}), usage, "60 x 40");
    CHECK_FAILS(tray.averaged_within({{{0, 0}, {5, 5}, {9, 9}}}), usage, "no pixel");

    const Cube mask = photo(60, 40, {0, 0, 0});
    draw(mask, rectangle(5, 5), {24.5, 19.5}, 0, {255, 0, 0});
    draw(mask, rectangle(5, 5), {34.5, 19.5}, 0, {0, 255, 0});
    const Capture masked = tray.masked(mask);
    REQUIRE(masked.seeds().size() == 2);
    CHECK(masked.seeds()[0].spectrum[0] == 200);
    CHECK(masked.seeds()[1].spectrum[0] == 10);
    CHECK(masked.seeds()[1].area == Approx(100).margin(0.51));
    CHECK_FAILS(tray.masked(photo(6, 4, {0, 0, 0})), mismatch, "6 x 4");
}

}  // namespace albedo::test
