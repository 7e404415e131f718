// Real dotted plates, and one set of real samples on three instruments.
#include <iostream>
#include <numeric>
#include <random>

#include <fmt/format.h>

#include "core/statistics.hpp"
#include "support/support.hpp"

namespace albedo::test {

TEST_CASE("real dotted plates are straightened at least as well as by Discorpy") {
    struct Plate {
        const char* number;
        double line_rms_px;
        double discorpy_dots;
    };
    // Discorpy 1.7 keeps 15,044 dots of the second image.
    for (const Plate plate : {Plate{"01", 0.116, 6423}, Plate{"04", 0.35, 15044}, Plate{"05", 0.120, 4412},
                              Plate{"06", 1.5, 1471}}) {
        const GeometryFit fit = fit_geometry(
            {read_cube(shared_file(fmt::format("images/dots/discorpy/dot_pattern_{}.jpg", plate.number)))});
        std::cout << fmt::format(
            "{}: {} dots, {} left out; from lines {:.3f} to {:.3f} px; held out {:.3f} px\n", plate.number,
            fit.dots, fit.outliers, fit.line_rms_before_px, fit.line_rms_after_px, fit.rms_after_px);
        CHECK(fit.line_rms_after_px <= plate.line_rms_px);
        CHECK(static_cast<double>(fit.dots) >= 0.9 * plate.discorpy_dots);
    }
}

TEST_CASE("seven real bands are registered to a fifth of a pixel, with their known shifts") {
    const std::string folder = shared_file("images/dots/per-wavelength/");
    const Table known = read_table(folder + "shift_vs_550nm.csv");
    std::vector<Cube> images;
    for (const std::string& name : known.column("file").cells)
        images.emplace_back(read_cube((Path(folder) / "disks" / name).string()));
    const GeometryFit fit = fit_geometry(images);
    std::cout << fmt::format("registration {:.3f} to {:.3f} px; all dots {:.3f} to {:.3f} px\n",
                             fit.registration_before_px, fit.registration_after_px, fit.rms_before_px,
                             fit.rms_after_px);
    CHECK(fit.registration_before_px > 3);
    CHECK(fit.registration_after_px < 0.2);
    CHECK(fit.rms_after_px < 0.2);
    for (std::size_t band = 0; band < known.rows(); ++band) {
        CHECK(fit.bands[band].dots == 30);
        CHECK(fit.bands[band].shift.x == Approx(known.numbers("mean_dx_px")[band]).margin(0.12));
        CHECK(fit.bands[band].shift.y == Approx(known.numbers("mean_dy_px")[band]).margin(0.12));
    }
}

TEST_CASE("a corn protein model serves two other instruments after a transfer from ten samples") {
    const Sandbox sandbox;
    const std::string folder = shared_file("spectra/regression/corn_three_instruments/");
    const auto corn = [&](const std::string& instrument) {
        Table table = read_table(folder + "corn_" + instrument + "spec.csv");
        table.columns = read_table(folder + "corn_propvals.csv").columns;
        return table;
    };
    std::array<std::vector<std::size_t>, 2> rows;
    for (std::size_t row = 0; row < 80; ++row) rows.at(row % 3 == 2 ? 1 : 0).push_back(row);
    const auto& [training, test] = rows;
    const Model model = Model::train(
        corn("m5"), {.recipe = sandbox.write("pls.toml", "[[step]]\nuse = 'pls'\ncomponents = 10"),
                     .test = "every:3",
                     .value = "Protein"});
    CHECK(model.info().rmsep == Approx(0.124688).margin(1e-5));

    const Table own = corn("m5").select(training);
    std::vector<std::size_t> first(10);
    std::iota(first.begin(), first.end(), 0);
    for (const auto& [name, without] : {std::pair("mp5", 1.043538), std::pair("mp6", 0.940203)}) {
        const Table other = corn(name);
        const auto rmsep = [&, &held_out = test](const Model& judged) {
            return judged.evaluate_values(other.select(held_out), "Protein").rmsep;
        };
        const auto after = [&, &trained = training](const std::vector<std::size_t>& samples,
                                                    const std::string& method) {
            return rmsep(
                model.transfer(own.select(samples), other.select(trained).select(samples), {method}).model);
        };
        const std::vector<std::size_t> chosen = choose_transfer_samples(own, 10);
        std::cout << fmt::format(
            "{}: {:.3f} without, {:.3f} after; by pds {:.3f}; from the first ten rows {:.3f}\n", name,
            rmsep(model), after(chosen, "auto"), after(chosen, "pds"), after(first, "auto"));
        std::mt19937 random(1);
        std::vector<double> errors(100);
        for (double& error : errors) {
            std::vector<std::size_t> all(own.rows());
            std::iota(all.begin(), all.end(), 0);
            std::ranges::sample(all, first.begin(), 10, random);
            error = after(first, "auto");
        }
        std::iota(first.begin(), first.end(), 0);
        std::cout << fmt::format(
            "100 random choices: median {:.3f}, {} within 0.15, worst {:.3f}\n", median(errors),
            std::ranges::count_if(errors, [](double error) { return error <= 0.15; }), quantile(errors, 1));
        CHECK(median(errors) <= 0.15);
        CHECK(rmsep(model) == Approx(without).margin(1e-5));
        CHECK(after(chosen, "auto") <= 0.15);
    }
}

}  // namespace albedo::test
