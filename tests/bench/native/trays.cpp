#include <cmath>
#include <complex>
#include <numbers>
#include <random>

#include "albedo/albedo.hpp"
#include "core/buffer_pool.hpp"
#include "jobs.hpp"
#include "sdk/measurement/seed_table.hpp"
#include "timing.hpp"

namespace albedo::bench {
namespace {

using calibration::Warp;

struct Scene {
    std::size_t bands;
    int side;
    int seeds;
    double distortion;
    double degrees;
};

std::vector<bool> lay_seeds(Scene scene) {
    std::mt19937 random(1);
    const int grid = static_cast<int>(std::ceil(std::sqrt(scene.seeds)));
    const double pitch = scene.side / (grid + 1.0);
    const int reach = static_cast<int>(0.32 * pitch);
    std::vector<bool> covered(Region{0, 0, scene.side, scene.side}.pixels());
    for (int seed = 0; seed < scene.seeds; ++seed) {
        const int row = seed / grid + 1;
        const int centre =
            static_cast<int>(row * pitch) * scene.side + static_cast<int>((seed % grid + 1) * pitch);
        const double angle = std::uniform_real_distribution(0.0, std::numbers::pi)(random);
        for (int y = -reach; y <= reach; ++y)
            for (int x = -reach; x <= reach; ++x)
                covered[centre + y * scene.side + x] =
                    std::hypot(
                        (x * std::cos(angle) + y * std::sin(angle)) / (reach + 0.5),
                        (y * std::cos(angle) - x * std::sin(angle)) / (std::floor(0.2 * pitch) + 0.5)) <= 1;
    }
    return covered;
}

/// The peer's scene: a grid of ellipses, and light that falls off by a tenth.
CaptureData make_tray(Scene scene) {
    const double half = scene.side / 2.0;
    const auto radius2 = [&](double x, double y) {
        return (std::pow(x - half, 2) + std::pow(y - half, 2)) / (half * half);
    };
    Warp warp;
    for (int y = 0; y < Warp::nodes(scene.side) * Warp::spacing; y += Warp::spacing)
        for (int x = 0; x < Warp::nodes(scene.side) * Warp::spacing; x += Warp::spacing) {
            const std::complex place(x - half, y - half);
            const auto shift = place * (std::polar(1 + scene.distortion * radius2(x, y),
                                                   scene.degrees * std::numbers::pi / 180) -
                                        1.0);
            warp.shift_x.push_back(static_cast<float>(shift.real()));
            warp.shift_y.push_back(static_cast<float>(shift.imag()));
        }

    std::minstd_rand random(1);
    const std::vector<bool> covered = lay_seeds(scene);
    const auto counts = BufferPool(0).take<std::uint16_t>((scene.bands + 1) * covered.size());
    std::uint16_t* raw = counts.get();
    HeadCalibration head{scene.side, scene.side, {AxisUnit::nanometre}};
    for (std::size_t band = 0; band < scene.bands; ++band) {
        const double level = 0.1 + 0.5 * static_cast<double>(band) / static_cast<double>(scene.bands - 1);
        calibration::FlatField<std::uint16_t> field{.saturation = 4095};
        for (int y = 0; y < scene.side; ++y)
            for (int x = 0; x < scene.side; ++x) {
                const double light = 3500 * (1 - 0.1 * radius2(x, y));
                const double dark = field.dark.emplace_back(60 + random() % 10);
                field.white.push_back(static_cast<std::uint16_t>(dark + light));
                *raw++ =
                    static_cast<std::uint16_t>(dark + light * (covered[y * scene.side + x] ? level : 0.05));
            }
        head.axis.values.push_back(400 + 3 * static_cast<double>(band));
        BandCalibration& fit = head.bands.emplace_back();
        fit.flat_field = std::move(field);
        fit.warp = warp;
    }
    std::copy_n(raw - covered.size(), covered.size(), raw);
    CaptureData tray;
    tray.calibration = std::make_shared<const Calibration>(
        Calibration{.info = CalibrationInfo(), .references = std::move(head)});
    tray.image = calibrated_image(tray.calibration, counts);
    return tray;
}

}  // namespace

Results tray(Words words) {
    const Capture capture(make_tray({std::stoul(words[0]), std::stoi(words[1]), std::stoi(words[2]),
                                     std::stod(words[3]), std::stod(words[4])}));
    const Capture found = capture.within({});
    capture.cube();  // A virtual machine is slow to touch memory for the first time.
    return {{"cube", median_seconds([&] { capture.cube(); })},
            {"seed_table", median_seconds([&] { capture.within({}); })},
            {"seeds", found.seeds().size() + found.info().edge_objects}};
}

}  // namespace albedo::bench
