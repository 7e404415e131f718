// What `auto` and the papers' recipes reach on other people's tables, and what `unknown` catches.
#include <iostream>
#include <map>
#include <numeric>
#include <set>

#include <fmt/core.h>

#include "core/statistics.hpp"
#include "support/support.hpp"
#include "train/random.hpp"

namespace albedo::test {
namespace {

struct Source {
    std::string path;
    std::string label;

    Table read() const { return read_table(shared_file(path)); }
};

const Source chickpea{"spectra/classification/grain_cultivars_scio/Chickpea.data.csv", "Predictor"};
const Source quality{"spectra/classification/seed_quality/nir_seed.csv", "label"};
const Source alfalfa{"images/tables/alfalfa-maturity/23.features_spectral.csv", "class"};
const Source beans{"images/tables/dry-bean/Dry_Bean_Dataset.csv", "Class"};
const Source grassland{"images/tables/grassland-seeds-videometer/seeds.csv", "species_code"};

/// The rows for which `wanted` holds of their class, and their number within it from 1 on.
template <class Wanted>
Table rows_where(const Table& table, const std::string& label, Wanted wanted) {
    std::map<std::string, int> counts;
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; const std::string& name : table.column(label).cells) {
        if (wanted(name, ++counts[name])) rows.push_back(row);
        ++row;
    }
    return table.select(rows);
}

/// The mean gap between confidence and accuracy, over tenths of confidence.
double calibration_error(const Predictions& predictions, const std::vector<std::string>& truth) {
    std::map<int, double> gaps;
    for (std::size_t row = 0; const Prediction& each : predictions.rows)
        gaps[static_cast<int>(each.confidence * 9.999)] +=
            each.confidence - (each.best == truth[row++] ? 1 : 0);
    double total = 0;
    for (const auto& [tenth, gap] : gaps) total += std::abs(gap);
    return total / static_cast<double>(truth.size());
}

/// Each fifth of the classes is left out of training in turn.
double share_of_strangers_caught(const Table& table, const std::string& label, const std::string& recipe) {
    const std::set<std::string> names(table.column(label).cells.begin(), table.column(label).cells.end());
    double caught = 0;
    for (int fifth = 0; fifth < 5; ++fifth) {
        const auto part = [&](bool left_out) {
            return rows_where(table, label, [&](const std::string& name, int) {
                return (std::distance(names.begin(), names.find(name)) % 5 == fifth) == left_out;
            });
        };
        const Evaluation figures =
            Model::train(part(false), {.label = label, .recipe = recipe}).evaluate(part(true), label);
        caught += figures.unknown_share * static_cast<double>(figures.rows);
    }
    return caught / static_cast<double>(table.rows());
}

}  // namespace

TEST_CASE("auto reaches its floors on four real tables, refuses few rows, and is as sure as it is right") {
    double refused = 0;
    double rows = 0;
    for (const auto& [source, floor] : {std::pair(&chickpea, 0.93), std::pair(&quality, 0.98),
                                        std::pair(&alfalfa, 0.785), std::pair(&beans, 0.925)}) {
        const Table table = source->read();
        const Model model = Model::train(table, {.label = source->label, .test = "every:3"});
        const Table test =
            rows_where(table, source->label, [](const std::string&, int number) { return number % 3 == 0; });
        const Evaluation figures = model.evaluate(test, source->label);
        const double error = calibration_error(model.predict(test), test.column(source->label).cells);
        std::cout << fmt::format("{}: {:.4f} in CV, {:.4f} right, {:.4f} unknown, calibration error {:.3f}\n",
                                 source->path, model.info().cv_accuracy, figures.accuracy,
                                 figures.unknown_share, error);
        CHECK(figures.accuracy >= floor);
        CHECK(figures.accuracy == Approx(model.info().test_accuracy));
        CHECK(figures.strict_accuracy == Approx(model.info().test_strict_accuracy));
        CHECK(error < 0.05);
        refused += figures.unknown_share * static_cast<double>(figures.rows);
        rows += static_cast<double>(figures.rows);
    }
    std::cout << "Unknown, pooled: " << refused / rows << '\n';
    CHECK(refused / rows <= 0.02);
}

TEST_CASE(
    "auto predicts the protein of single wheat kernels, and the constituents of corn from a second file") {
    const std::string wheat = shared_file("spectra/regression/wheat_single_kernel_protein/");
    const ValueErrors errors = Model::train(read_table(wheat + "calibration.csv"), {.value = "protein"})
                                   .evaluate_values(read_table(wheat + "validation.csv"), "protein");
    std::cout << "Wheat protein: " << errors.rmsep << ", unknown " << errors.unknown_share << '\n';
    CHECK(errors.rmsep <= 0.5);

    Table corn = read_table(shared_file("spectra/regression/corn_three_instruments/corn_m5spec.csv"));
    Table laboratory = read_table(shared_file("spectra/regression/corn_three_instruments/corn_propvals.csv"));
    Column ids{"id"};
    std::vector<std::size_t> order(corn.rows());
    std::iota(order.begin(), order.end(), 0);
    for (const std::size_t row : order) ids.cells.push_back(std::to_string(row));
    corn.columns.push_back(ids);
    laboratory.columns.push_back(ids);
    laboratory = laboratory.select(train::Random().shuffled(order));
    for (const std::string name : {"Protein", "Oil", "Moisture"}) {
        const double rmsep =
            Model::train(with_references(corn, laboratory, name), {.test = "every:3", .value = name})
                .info()
                .rmsep;
        std::cout << "Corn " << name << ": " << rmsep << '\n';
        CHECK(rmsep < deviation(laboratory.numbers(name)) / 2);
    }
}

TEST_CASE("stones and chaff are unknown on both virtual instruments") {
    const Sandbox sandbox;
    const bool head = GENERATE(true, false);
    const std::string address = head ? "virtual:head?size=600&" : "virtual:ftnir?";
    const StreamOptions options{.count = head ? 6U : 200U, .scans = 4};
    const Model model = Model::train(measure(calibrated(address + "seed=1"), options));
    for (const std::string kind : {"class=stone", "class=chaff", "seed=2"}) {
        const Evaluation figures =
            model.evaluate(measure(Instrument::open(address + kind), options), "label");
        std::cout << address << kind << ": " << figures.unknown_share << " of " << figures.rows
                  << " unknown\n";
        CHECK((kind == "seed=2" ? figures.unknown_share <= 0.02 : figures.unknown_share >= 0.99));
    }
}

TEST_CASE("some real seeds of a kind that was left out of training are unknown", "[slow]") {
    Table species = grassland.read();
    const std::vector<std::string> names = species.column(grassland.label).cells;
    species = rows_where(species, grassland.label,
                         [&](const std::string& name, int) { return std::ranges::count(names, name) >= 10; });
    const double of_species = share_of_strangers_caught(species, grassland.label, "auto");
    const double of_cultivars = share_of_strangers_caught(chickpea.read(), chickpea.label, "auto");
    std::cout << "Unknown when left out: " << of_species << " of grassland species, " << of_cultivars
              << " of cultivars\n";
    CHECK(of_species > 0.02);
}

TEST_CASE("with shuffled labels every recipe, and every row of its table, reports chance", "[slow]") {
    const std::string recipe = GENERATE("auto", "sweet-corn", "medicago", "chickpea", "lda", "pls-da");
    const Source& source = recipe == "medicago" ? alfalfa : quality;
    Table table =
        rows_where(source.read(), source.label, [](const std::string&, int number) { return number <= 100; });
    Column labels = table.column(source.label);
    table.columns = {Column{"label", train::Random().shuffled(labels.cells)}};
    const ModelInfo info = Model::train(table, {.recipe = recipe}).info();
    const double chance = 1 / static_cast<double>(info.classes.size());
    const double error = std::sqrt(chance * (1 - chance) / static_cast<double>(table.rows()));
    double highest = info.cv_accuracy;
    for (const ComparedModel& each : info.compared) highest = std::max(highest, each.cv.accuracy);
    std::cout << fmt::format("Shuffled, {}: {:.3f}, and at most {:.3f}; chance is {:.3f}\n", recipe,
                             info.cv_accuracy, highest, chance);
    CHECK(info.cv_accuracy == Approx(chance).margin(3 * error));
    CHECK(highest < chance + 3.5 * error);
    CHECK(!(info.p_value < 0.01));
}

}  // namespace albedo::test
