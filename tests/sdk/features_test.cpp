#include <numbers>

#include "drawing.hpp"
#include "support/support.hpp"

namespace albedo::test {
namespace {

using std::numbers::pi;

const Axis head_bands{
    AxisUnit::nanometre,
    {365, 405, 430, 450, 470, 490, 515, 540, 570, 590, 630, 645, 660, 690, 780, 850, 880, 940, 970}};

Seed drawn(const Figure& figure, double angle) {
    const Cube cube =
        plain({260, 260, Axis{AxisUnit::nanometre, {850}}, Quantity::reflectance, 0.05}, {0.04F});
    draw(cube, figure, {130.3, 129.6}, angle, {0.6F}, 125);
    const Capture tray = Capture::of(cube);
    REQUIRE(tray.seeds().size() == 1);
    return tray.seeds().front();
}

/// 200 pixels long, with a half width of 90 t^(a-1) (1-t)^(b-1). Its pointed end lies at negative x.
Figure beta_shape(double a, double b) {
    return [=](double x, double y) {
        const double t = x / 200 + 0.5;
        return t > 0 && t < 1 && std::abs(y) < 90 * std::pow(t, a - 1) * std::pow(1 - t, b - 1);
    };
}

Colour colour_of(const Cube& cube) {
    return Capture::holding(cube).averaged_over({cube.frame()}).seeds().at(0).colour;
}

}  // namespace

TEST_CASE("shape features match their closed forms, and move under 1% with rotation") {
    const auto [a, b] = GENERATE(std::pair(1.5, 1.5), std::pair(1.7, 1.3), std::pair(1.75, 1.45));
    const double area = 200 * 180 * std::beta(a, b);
    const double mode = (a - 1) / (a + b - 2);
    const double width = 180 * std::pow(mode, a - 1) * std::pow(1 - mode, b - 1);
    const double along = 200 * 200 * a * b / ((a + b) * (a + b) * (a + b + 1));
    const double across = 90 * 90 / 3.0 * std::beta(3 * a - 2, 3 * b - 2) / std::beta(a, b);
    const double skewness = 2 * (b - a) * std::sqrt(a + b + 1) / ((a + b + 2) * std::sqrt(a * b));
    const std::vector expected{area * 0.0025,
                               10.0,
                               width * 0.05,
                               4 * area / (pi * 200 * 200),
                               area / (4 * pi * std::sqrt(along * across)),
                               a,
                               b};
    std::vector<std::vector<double>> seen(expected.size());
    std::vector<double> skews;
    for (int degrees = 0; degrees < 360; degrees += 37) {
        const double angle = degrees * pi / 180;
        const Seed seed = drawn(beta_shape(a, b), angle);
        const Shape& shape = seed.shape;
        for (std::size_t i = 0;
             const double value : {seed.area, seed.length, seed.width, shape.compactness_circle,
                                   shape.compactness_ellipse, shape.beta_a, shape.beta_b})
            seen[i++].push_back(value);
        skews.push_back(shape.vertical_skewness);
        if (a != b) CHECK(shape.vertical_orientation == Approx(std::sin(angle)).margin(0.002));
    }
    for (std::size_t i = 0; i < expected.size(); ++i) {
        const auto [least, most] = std::ranges::minmax(seen[i]);
        CAPTURE(a, b, i);
        CHECK(least == Approx(expected[i]).epsilon(0.01));
        CHECK(most == Approx(expected[i]).epsilon(0.01));
        CHECK(most / least < 1.01);
    }
    const auto [least, most] = std::ranges::minmax(skews);
    CHECK(least == Approx(skewness).margin(0.002));
    CHECK(most - least < (a == b ? 0.001 : -0.01 * skewness));
}

TEST_CASE("a polygon's features are exact") {
    const Seed triangle = Capture::holding(photo(100, 100, {1, 1, 1}))
                              .averaged_within({{{50, 10}, {65, 90}, {35, 90}}})
                              .seeds()
                              .at(0);
    CHECK(triangle.length == Approx(80));
    CHECK(triangle.width == Approx(30));
    CHECK(triangle.shape.beta_a == Approx(2));
    CHECK(triangle.shape.beta_b == Approx(1));
    CHECK(triangle.shape.vertical_skewness == Approx(-2 * std::sqrt(2) / 5));
    CHECK(triangle.shape.vertical_orientation == Approx(1));
    CHECK(triangle.shape.compactness_ellipse == Approx(3 * std::sqrt(3) / (2 * pi)));
}

TEST_CASE("each band has its mean and its spread") {
    const Cube cube = plain({50, 21, Axis{AxisUnit::nanometre, {500, 900.5}}}, {1000, 7});
    for (std::size_t i = 0; i < cube.band(0).size(); i += 2) cube.band(0)[i] = 1001;
    const Table table = Capture::holding(cube).averaged_over({cube.frame()}).table();
    CHECK(table.spectra == std::vector{1000.5, 7.0});
    CHECK(table.numbers("spread_500") == std::vector{0.5});
    CHECK(table.numbers("spread_900.5") == std::vector{0.0});
    CHECK_FALSE(table.has_column("cielab_l"));
}

TEST_CASE("colour is that of the CIE observer in daylight") {
    const Colour grey = colour_of(plain({2, 2, head_bands, Quantity::percent}, Levels(19, 18)));
    CHECK(grey.lightness == Approx(49.496).margin(0.001));
    CHECK(grey.saturation < 1e-6);

    // The colour-science package gives these for the same curve at every nanometre.
    Levels brown;
    for (const double nm : head_bands.values)
        brown.push_back(static_cast<float>(0.1 + 0.4 / (1 + std::exp((570 - nm) / 35))));
    brown.back() = NAN;
    const Colour seed = colour_of(plain({2, 2, head_bands, Quantity::reflectance}, brown));
    CHECK(seed.lightness == Approx(58.99).margin(0.2));
    CHECK(seed.a == Approx(15.36).margin(0.5));
    CHECK(seed.b == Approx(31.18).margin(0.5));

    const Colour red = colour_of(photo(2, 2, {200, 30, 30}));
    CHECK(red.lightness == Approx(43.21).margin(0.02));
    CHECK(red.saturation == Approx(77.6).margin(0.05));
    CHECK(red.hue == Approx(0.6222).margin(0.001));
}

TEST_CASE("a cube is drawn in true colour, and each seed's cube and mask are exported") {
    const Sandbox sandbox;
    const Cube cube = plain({120, 80, head_bands, Quantity::reflectance, 0.1}, Levels(19, 0.18F));
    draw(cube, ellipse(20, 12), {70, 40}, 0, Levels(19, 0.6F));
    const Capture tray = Capture::of(cube);
    CHECK(tray.write_picture(sandbox / "tray.png"));
    CHECK(read_cube(sandbox / "tray.png").spectrum(0, 0) == std::vector<double>(3, 118));
    CHECK_FALSE(Capture::holding(plain({2, 2, Axis{AxisUnit::nanometre, {850}}}, {1}))
                    .write_picture(sandbox / "grey.png"));

    tray.write_crops(sandbox / "crops");
    const Cube crop = read_cube(sandbox / "crops/c0001-s001.hdr");
    const Seed again =
        Capture::holding(crop).masked(read_cube(sandbox / "crops/c0001-s001-mask.png")).seeds().at(0);
    CHECK(crop.info().axis == head_bands);
    CHECK(again.area == Approx(pi * 2 * 1.2).epsilon(0.02));
    CHECK(again.spectrum[3] == Approx(0.6).margin(0.01));
    CHECK_FAILS(tray.write_crops(sandbox / "crops"), exists, "c0001-s001");
}

}  // namespace albedo::test
