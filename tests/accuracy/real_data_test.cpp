// Other people's real measurements, with known answers.
#include <cmath>
#include <iostream>
#include <map>
#include <numeric>

#include "calibration/interferogram.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "support/support.hpp"

namespace albedo::test {
namespace {

const std::string chickpea_file = "spectra/classification/grain_cultivars_scio/Chickpea.data.csv";

double vendor_difference(const std::string& name, bool fit_scale = false) {
    using namespace calibration;
    const std::string folder = shared_file("spectra/interferograms/" + name);
    const Table listed = read_table(folder + "/parameters.csv");
    std::map<std::string, std::string> parameters;
    for (std::size_t row = 0; row < listed.rows(); ++row)
        parameters[listed.columns[0].cells[row]] = listed.columns[1].cells[row];
    const auto number = [&](const std::string& key) { return parse_number(parameters.at(key)).value_or(0); };
    const auto count = [&](const std::string& key) { return static_cast<std::size_t>(number(key)); };
    const auto window = [&](const std::string& key) {
        std::string word = parameters.at(key).empty() || parameters.at(key) == "same"
                               ? parameters.at("apodization")
                               : parameters.at(key);
        std::ranges::replace(word, '_', '-');
        return windows.parse(word);
    };
    const Transform transform{{window("apodization"), count("window_half_width")},
                              count("fft_size"),
                              parameters.at("sides") == "single",
                              phases.parse(parameters.at("phase_mode")),
                              {window("phase_window"), count("phase_half_width")}};

    const std::vector<double> signal = read_table(folder + "/interferogram.csv").numbers("signal");
    const Table vendor = read_table(folder + "/vendor_spectrum.csv");
    const std::vector<double>& positions = vendor.axis.values;
    const std::vector<double>& theirs = vendor.spectra;
    std::vector<double> ours(theirs.size());
    const std::size_t length = signal.size() / count("scans_in_file");
    for (std::size_t scan = 0; scan < count("scans_in_file"); ++scan) {
        const auto beam = single_beam(std::span(signal).subspan(scan * length, length),
                                      count("zpd_index_" + std::to_string(scan + 1)), transform);
        for (std::size_t i = 0; i < ours.size(); ++i)
            ours[i] +=
                beam.at(std::lround(positions[i] * number("fft_size") / (2 * number("folding_limit")))) *
                number("scale") / number("scans_in_file");
    }
    const double scale = std::inner_product(ours.begin(), ours.end(), theirs.begin(), 0.0) /
                         std::inner_product(ours.begin(), ours.end(), ours.begin(), 0.0);
    for (double& value : ours) value *= fit_scale ? scale : 1;
    const double difference =
        rms_difference(ours, theirs) / rms_difference(std::vector<double>(theirs.size()), theirs);
    std::cout << name << ": " << difference << '\n';
    return difference;
}

/// The model that was trained on the table judges the table's test rows, as they are and as they were
/// measured.
void check_survives(const Table& table, const Table& measured, const std::string& label,
                    const std::string& recipe, double points) {
    REQUIRE(measured.column(label).cells == table.column(label).cells);
    const Model model = Model::train(table, {.label = label, .recipe = recipe, .test = "every:3"});
    std::map<std::string, int> seen;
    std::vector<std::size_t> test_rows;
    for (std::size_t row = 0; row < table.rows(); ++row)
        if (++seen[table.column(label).cells[row]] % 3 == 0) test_rows.push_back(row);
    const Evaluation played = model.evaluate(measured.select(test_rows), label, {.resample = true});
    const double retrained =
        Model::train(measured, {.label = label, .recipe = recipe, .test = "every:3"}).info().test_accuracy;
    std::cout << "table " << model.info().test_accuracy << ", played " << played.accuracy << " (unknown "
              << played.unknown_share << "), trained on the played " << retrained << '\n';
    CHECK(played.accuracy == Approx(model.info().test_accuracy).margin(points / 100));
    CHECK(retrained >= model.info().test_accuracy - points / 100);
}

}  // namespace

TEST_CASE("the real maize kernel has its expected reflectance") {
    const std::string folder = shared_file("images/cubes/corn-kernel-triple/");
    const Cube cube = reflectance(read_cube(folder + "4-22-22_right_same_B73_top_00.hdr"),
                                  read_cube(folder + "white_reference_crop.hdr"),
                                  read_cube(folder + "dark_reference_crop.raw"), {References::line});
    const Table expected = read_table(folder + "expected.csv");
    double worst = 0;
    const auto compare = [&](const std::vector<double>& ours, std::size_t row) {
        const std::vector<double> theirs = expected.spectrum(row);
        REQUIRE(ours.size() == theirs.size());
        for (std::size_t band = 0; band < ours.size(); ++band) {
            REQUIRE(ours[band] == Approx(theirs[band]).epsilon(0).margin(1e-5));
            worst = std::max(worst, std::abs(ours[band] - theirs[band]));
        }
    };
    compare(cube.spectrum(21, 15), 0);
    compare(Capture::of(cube).averaged_over({{15, 10, 13, 10}}).seeds().at(0).spectrum, 1);
    std::cout << "largest difference: " << worst << '\n';
}

TEST_CASE("real ENVI files have their expected values") {
    const Table expected = read_table(shared_file("images/envi/expected.csv"));
    for (std::size_t row = 0; row < expected.rows(); ++row)
        for (const char* column : {"header", "data"}) {
            const std::string path = shared_file("images/envi/" + expected.column(column).cells[row]);
            const auto value = [&](const char* name) { return expected.numbers(name)[row]; };
            INFO(path);
            CHECK(describe(path).blocks.at(0).sum == Approx(value("sum")).epsilon(1e-9));
            CHECK(
                read_cube(path)
                    .spectrum(static_cast<int>(value("probe_sample")), static_cast<int>(value("probe_line")))
                    .at(static_cast<std::size_t>(value("probe_band"))) == Approx(value("probe_value")));
        }
}

TEST_CASE("real interferograms give their vendors' spectra") {
    CHECK(vendor_difference("tango_nir_sample") < 5e-5);
    CHECK(vendor_difference("tango_nir_reference") < 5e-5);
    // Mid-infrared files check the Mertz correction, to what the published recipe reaches on them.
    CHECK(vendor_difference("vertex80v_double_sided") < 2e-5);
    CHECK(vendor_difference("omnic_double_sided") < 3e-5);
    CHECK(vendor_difference("omnic_single_sided") < 1.3e-4);
    CHECK(vendor_difference("ifs66_double_sided") < 2.5e-4);
    // OPUS also corrected this detector's non-linearity.
    CHECK(vendor_difference("vertex80v_single_sided", true) < 2e-3);
}

TEST_CASE("the documented recipes classify real chickpeas as scikit-learn does") {
    const Table table = read_table(shared_file(chickpea_file));
    const auto train = [&](const std::string& recipe) {
        ModelInfo info = Model::train(table, {.label = "Predictor",
                                              .recipe = source_file("examples/recipes/" + recipe).string(),
                                              .test = "every:3"})
                             .info();
        std::cout << recipe << ": " << info.test_correct << " of " << info.test_rows << '\n';
        return info;
    };
    const ModelInfo pls = train("msc-plsda.toml");
    CHECK(pls.test_rows == 305);
    CHECK(pls.test_correct == Approx(258).margin(1));
    CHECK(train("derivative-lda.toml").test_accuracy >= 0.93);
}

TEST_CASE("real kernel spectra survive the virtual spectrometer") {
    const std::string path = shared_file("spectra/classification/seed_quality/nir_seed.csv");
    const Sandbox sandbox;
    const Table table = read_table(path).as(Quantity::absorbance);
    const Table measured = measure(calibrated("virtual:ftnir?samples=" + path), {.count = table.rows()});
    const double error = rms_difference(measured.resampled(table.axis).spectra, table.spectra);
    std::cout << "chain error " << error << " absorbance\n";
    CHECK(error < 2e-4);
    check_survives(table, measured, "label", "pls-da", 3);
}

TEST_CASE("real alfalfa spectra survive the full-size virtual head", "[slow]") {
    const std::string path = shared_file("images/tables/alfalfa-maturity/23.features_spectral.csv");
    const Sandbox sandbox;
    const Table table = read_table(path);
    Table measured =
        measure(calibrated("virtual:head?samples=" + path), {.count = (table.rows() + 599) / 600});
    // The table's test rows are picked one by one, and not by tray.
    std::erase_if(measured.columns, [](const Column& column) { return column.name == "tray"; });
    check_survives(table, measured, "class", "lda", 2);
}

}  // namespace albedo::test
