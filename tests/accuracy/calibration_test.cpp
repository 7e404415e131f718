// Light setups, scan averaging and false alarms, on the virtual instruments.
#include <iostream>

#include <fmt/format.h>

#include "calibration/performance.hpp"
#include "core/statistics.hpp"
#include "support/support.hpp"

namespace albedo::test {
namespace {

struct SeedFigures {
    double mean;
    double signal_to_noise;
};

/// Of the pixels inside the first seed, from the difference between two captures of it.
SeedFigures seed_figures(Instrument head, std::size_t band, const std::string& setup,
                         const std::string& run) {
    const auto capture = [&] {
        return head.stream({.run = run, .overwrite = true, .light_setup = setup}).next();
    };
    const Cube first = capture().cube();
    capture();
    const Capture second = Run::open(run).capture(1);
    const Cube stored = second.cube();
    const Seed& seed = second.seeds().at(0);
    std::vector<double> changes;
    for (int y = -8; y <= 8; ++y)
        for (int x = -8; x <= 8; ++x) {
            const std::size_t i =
                std::lround(seed.centre.y + y) * first.info().width + std::lround(seed.centre.x + x);
            changes.push_back(first.band(band)[i] - stored.band(band)[i]);
        }
    return {seed.spectrum[band], seed.spectrum[band] * std::sqrt(2) / deviation(changes)};
}

/// The deviation of each point over 40 kernels of one sample, as an RMS over the points.
double noise_of(const std::string& address, int scans) {
    const Table table = measure(Instrument::open(address), {.count = 40, .scans = scans});
    double sum = 0;
    for (std::size_t point = 0; point < table.axis.size(); ++point) {
        std::vector<double> values(table.rows());
        for (std::size_t row = 0; row < values.size(); ++row) values[row] = table.row(row)[point];
        sum += std::pow(deviation(values), 2);
    }
    return std::sqrt(sum / static_cast<double>(table.axis.size()));
}

}  // namespace

TEST_CASE("a light setup triples a dark sample's signal-to-noise, and keeps its mean") {
    const Sandbox sandbox;
    const std::string plate = GENERATE("0", "0.04");
    // The last band, in which the seeds stand out from the tray, serves to find them.
    const std::string samples = sandbox.write("dark.csv", "450,660,850,970\n0.05,0.05,0.05,0.3\n");
    CalibrationOptions options;
    options.certificates.dark = read_certificate(plate);
    Instrument head = calibrated(
        "virtual:head?size=400&bands=450,660,850,970&dark=" + plate + "&samples=" + samples, options);
    const LightSetup setup = head.tune_light("dark seeds");
    for (std::size_t band = 0; band < 4; ++band) {
        const SeedFigures plain = seed_figures(head, band, "", sandbox / "run");
        const SeedFigures tuned = seed_figures(head, band, "dark seeds", sandbox / "run");
        std::cout << fmt::format(
            "dark plate {}, {:.1f}x the light: signal-to-noise {:.1f} to {:.1f} ({:.2f}x), mean {:.5f} to "
            "{:.5f}\n",
            plate, setup.gains[band], plain.signal_to_noise, tuned.signal_to_noise,
            tuned.signal_to_noise / plain.signal_to_noise, plain.mean, tuned.mean);
        CHECK(tuned.mean == Approx(plain.mean).margin(0.001));
        CHECK(setup.fill[band] < 0.83);
        CHECK((setup.fill[band] > 0.77 || setup.gains[band] > 15));
        if (band < 3) CHECK(tuned.signal_to_noise >= 3 * plain.signal_to_noise);
    }
    CHECK_FAILS(head.tune_light("dark seeds"), exists, "--force");
    CHECK_FAILS(head.stream({.light_setup = "other"}), usage, "no light setup called other");
}

TEST_CASE("a light setup stays right on LEDs that are far from linear, and under a later calibration") {
    const Sandbox sandbox;
    const std::string address = "virtual:head?size=400&bands=5&fault=nonlinear&class=olive";
    calibrated(address).tune_light("../olive");
    const Instrument head = calibrated(address);
    const LightSetup setup = head.light_setups().at(0);
    CHECK(std::ranges::max(setup.gains) > 3);
    const Table seeds = measure(head, {.light_setup = "../olive"});
    CHECK(seeds.column("light_setup").cells.at(0) == "../olive");
    const double error = rms_difference(seeds.spectra, head.truth(1).spectra);
    std::cout << "on LEDs far from linear: " << error << '\n';
    CHECK(error < 1e-3);
}

TEST_CASE("averaging N scans lowers the noise by the square root of N, also with a spike in one scan of 32") {
    const Sandbox sandbox;
    const std::string address = "virtual:ftnir?drift=0&noise=20&samples=" +
                                sandbox.write("grey.csv", "900,1500,2000,2600\n0.3,0.3,0.3,0.3\n");
    calibrated(address);
    const double single = noise_of(address, 1);
    for (const std::string spikes : {"", "&spike_every=32"})
        for (const int scans : {1, 2, 4, 8, 32, 128}) {
            const double ratio = noise_of(address + spikes, scans) * std::sqrt(scans) / single;
            std::cout << fmt::format("{} scans{}: {:.3f} of the ideal noise\n", scans, spikes, ratio);
            CHECK(ratio == Approx(1).margin(0.1));
        }
}

TEST_CASE("100 healthy calibrations of each instrument raise no alarm") {
    const Sandbox sandbox;
    for (int seed = 0; seed < 100; ++seed) {
        // Each unit is calibrated five times, so that four are compared with the one before.
        const int unit = 1 + seed / 5;
        CAPTURE(seed);
        CHECK_NOTHROW(calibrated(fmt::format("virtual:head?size={}x{}&bands={}&unit={}&seed={}",
                                             128 + 23 * unit, 400 - 11 * unit, 2 + unit % 4, unit, seed)));
        CHECK_NOTHROW(calibrated(fmt::format("virtual:ftnir?unit={}&seed={}&noise={}", unit, seed, unit),
                                 {.scans = 32}));
    }
    CHECK(history().size() == 200);
}

}  // namespace albedo::test
