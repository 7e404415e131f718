// The whole chain against the virtual instruments' truth.
#include <cmath>
#include <complex>
#include <iostream>
#include <numeric>

#include "core/statistics.hpp"
#include "sdk/measurement/capture_data.hpp"
#include "support/support.hpp"

namespace albedo::test {
namespace {

struct Errors {
    std::size_t seeds = 0;
    double reflectance = 0;   ///< The RMSE over the bands, of the worst seed.
    double registration = 0;  ///< The RMS distance in pixels from the middle band's seeds, of the worst band.
    double length = 0;        ///< Relative, of the worst seed.
};

/// Weighs each pixel by how much of it the seed covers. It shares nothing with the seed finder.
std::complex<double> centroid(const Cube& cube, std::size_t band, const Seed& seed) {
    constexpr int reach = 35;
    const auto at = [&](int x, int y) {
        return cube.band(band)[static_cast<std::size_t>(y) * cube.info().width + x];
    };
    const auto left = static_cast<int>(seed.centre.x) - reach;
    const auto top = static_cast<int>(seed.centre.y) - reach;
    std::complex<double> sum;
    double total = 0;
    for (int y = top; y <= top + 2 * reach; ++y)
        for (int x = left; x <= left + 2 * reach; ++x) {
            const double cover = std::clamp((at(x, y) - 0.04) / (seed.spectrum[band] - 0.04), 0.2, 0.8) - 0.2;
            sum += cover * std::complex<double>(x, y);
            total += cover;
        }
    return sum / total;
}

double registration_error(const Capture& tray) {
    const Cube cube = tray.cube();
    double worst = 0;
    for (std::size_t band = 0; band < cube.bands(); ++band) {
        std::vector<double> squares;
        for (const Seed& seed : tray.seeds())
            if (const double square =
                    std::norm(centroid(cube, band, seed) - centroid(cube, cube.bands() / 2, seed));
                !std::isnan(square))
                squares.push_back(square);
        REQUIRE(squares.size() * 10 > tray.seeds().size() * 8);
        worst = std::max(worst, std::sqrt(mean(squares)));
    }
    return worst;
}

Errors errors_of(const std::string& title, const Capture& tray, const Table& truth, bool with_registration) {
    Errors errors{tray.seeds().size()};
    REQUIRE(errors.seeds == truth.rows());
    const std::vector<double> lengths = truth.numbers("length_mm");
    for (std::size_t row = 0; const Seed& seed : tray.seeds()) {
        const double rmse = rms_difference(seed.spectrum, truth.row(row));
        errors.reflectance =
            std::isnan(rmse) ? std::numeric_limits<double>::infinity() : std::max(errors.reflectance, rmse);
        errors.length = std::max(errors.length, std::abs(seed.length / lengths[row++] - 1));
    }
    if (with_registration) errors.registration = registration_error(tray);
    std::cout << title << ": " << errors.seeds << " seeds, reflectance " << errors.reflectance
              << ", registration " << errors.registration << " px, length " << errors.length << '\n';
    return errors;
}

Capture recalibrated(const Capture& tray, const std::function<void(BandCalibration&)>& change,
                     double mm_per_pixel) {
    auto calibration = std::make_shared<Calibration>(*tray.data().calibration);
    for (BandCalibration& band : std::get<HeadCalibration>(calibration->references).bands) change(band);
    calibration->info.mm_per_pixel = mm_per_pixel;
    CaptureData data = tray.data();
    data.image = calibrated_image(calibration, data.counts);
    return Capture(std::move(data)).within({});
}

/// Keeps the plane's level and its invalid pixels, and loses what it knows of each pixel.
void flatten(std::span<std::uint16_t> plane, double level) {
    std::ranges::replace_if(
        plane, [](std::uint16_t value) { return value > 0; }, static_cast<std::uint16_t>(level));
}

void check_head(const std::string& address, std::size_t seeds) {
    const Sandbox sandbox;
    Instrument head = calibrated(address);
    const Capture tray = head.stream().next();
    const Table truth = head.truth(1);
    const Errors errors = errors_of("calibrated", tray, truth, true);
    CHECK(errors.seeds == seeds);
    CHECK(errors.reflectance <= 0.002);
    CHECK(errors.registration <= 0.1);
    CHECK(errors.length <= 0.01);

    const double scale = head.calibration().mm_per_pixel;
    const auto no_white = [](BandCalibration& band) {
        flatten(band.flat_field.white, calibration::mean_level<std::uint16_t>(band.flat_field.white));
    };
    CHECK(errors_of("without the white", recalibrated(tray, no_white, scale), truth, false).reflectance >
          0.002);
    const auto no_dark = [](BandCalibration& band) { flatten(band.flat_field.dark, 0); };
    CHECK(errors_of("without the dark", recalibrated(tray, no_dark, scale), truth, false).reflectance >
          0.002);
    const Errors distorted =
        errors_of("without the dots",
                  recalibrated(tray, [](BandCalibration& band) { band.warp = {}; }, 0.04), truth, true);
    CHECK(distorted.registration > 0.1);
    CHECK(distorted.length > 0.01);
}

}  // namespace

TEST_CASE("a small head meets its truth, and fails it without each calibration step") {
    check_head("virtual:head?size=701x530&bands=5", 48);
}

TEST_CASE("a strongly distorting head meets its truth") {
    check_head("virtual:head?size=600&bands=3&distortion=0.06&unit=7&seed=5", 36);
}

TEST_CASE("the full-size head meets its truth, and fails it without each calibration step", "[slow]") {
    check_head("virtual:head", 600);
}

TEST_CASE("on trays where a third of the seeds touch, each is found once and keeps its own spectrum") {
    const Sandbox sandbox;
    Instrument head = calibrated("virtual:head?bands=3&touching=0.334");
    const double scale = head.calibration().mm_per_pixel;
    std::size_t laid = 0;
    std::size_t right = 0;
    std::size_t found = 0;
    std::size_t touching = 0;
    double worst = 0;
    for (const Capture& tray : head.stream({.count = 5})) {
        const Table truth = head.truth(tray.info().number);
        const std::vector<double> x = truth.numbers("x_mm");
        const std::vector<double> y = truth.numbers("y_mm");
        const std::vector<double> areas = truth.numbers("area_mm2");
        for (std::size_t row = 0; row < truth.rows(); ++row) {
            std::vector<const Seed*> near;
            for (const Seed& seed : tray.seeds())
                if (std::hypot((seed.centre.x - 1095.5) * scale - x[row],
                               (seed.centre.y - 1095.5) * scale - y[row]) < 0.3)
                    near.push_back(&seed);
            if (near.size() != 1 || std::abs(near.front()->area / areas[row] - 1) > 0.1) continue;
            ++right;
            const double error = rms_difference(near.front()->spectrum, truth.row(row));
            CHECK_FALSE(std::isnan(error));
            worst = std::max(worst, error);
        }
        laid += truth.rows();
        found += tray.seeds().size();
        touching += std::ranges::count(tray.seeds(), true, &Seed::touching);
    }
    std::cout << right << " of " << laid << " found once, " << found << " in all, " << touching
              << " flagged as touching, worst reflectance " << worst << '\n';
    REQUIRE(laid == 3000);
    CHECK(touching > 900);
    CHECK(right >= 2985);
    CHECK(found - right <= 15);
    CHECK(worst <= 0.002);
}

TEST_CASE("a reflectance of 0.05 is right at the spectrometer's band edges, in heavy noise") {
    const Sandbox sandbox;
    const std::string samples = sandbox.write("grey.csv", "id,4000,7000,10000\ngrey,0.05,0.05,0.05\n");
    const std::string phase = GENERATE(as<std::string>(), "mertz", "magnitude");
    const Instrument spectrometer =
        calibrated("virtual:ftnir?noise=1000&quantity=reflectance&samples=" + samples, {.phase = phase});
    const Table table = measure(spectrometer, {.count = 10}).as(Quantity::reflectance);
    std::vector<double> low;
    std::vector<double> high;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        std::ranges::copy(table.row(row).first(60), std::back_inserter(low));
        std::ranges::copy(table.row(row).last(60), std::back_inserter(high));
    }
    std::cout << phase << ": " << mean(low) << " and " << mean(high) << ", noise " << robust_deviation(high)
              << '\n';
    // The white's signal-to-noise is about 100 there.
    CHECK(robust_deviation(high) > 0.005);
    CHECK(mean(low) == Approx(0.05).margin(0.001));
    CHECK(mean(high) == Approx(0.05).margin(0.002));
}

}  // namespace albedo::test
