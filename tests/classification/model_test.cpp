#include <cmath>
#include <cstring>
#include <random>

#include "classification/spectra.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "predict/predictor.hpp"
#include "train/algebra.hpp"
#include "train/dataset.hpp"
#include "train/search.hpp"
#include "train/splits.hpp"

namespace albedo::test {
namespace {

const TrainOptions lda{.recipe = "lda"};

}  // namespace

TEST_CASE("a saved model predicts the same after loading") {
    const Sandbox sandbox;
    const Model model = Model::train(spectra(40, 0.05), {.recipe = "pls-da", .test = "every:4"});
    CHECK(model.info().test_rows == 10);
    CHECK(model.info().test_accuracy == 1);
    model.save(sandbox / "model");
    const Table fresh = spectra(20, 0.05, 2);
    const Predictions before = model.predict(fresh);
    const Predictions after = Model::load(sandbox / "model").predict(fresh);
    for (std::size_t row = 0; row < 20; ++row) {
        CHECK(after.rows[row].best == fresh.column("label").cells[row]);
        CHECK(after.rows[row].confidence == before.rows[row].confidence);
    }
}

TEST_CASE("a damaged model is refused, and cannot crash the runtime even with a right checksum") {
    const Sandbox sandbox;
    const std::string step =
        GENERATE("lda", "svm", "knn", "simca", "xgboost", "spectral-angle", "naive-bayes");
    const std::string recipe = "folds = 2\nstep = [{ use = 'range', to = 520 }, { use = '" + step + "' }]";
    Model::train(spectra(20, 0.05), {.recipe = sandbox.write("r.toml", recipe)}).save(sandbox / "model");
    const std::string good = read_file(sandbox / "model");
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 1000; ++round) {
        std::string file = good;
        char& byte = file[random() % (file.size() - 4)];
        byte = static_cast<char>(byte ^ (1 << (random() % 8)));
        REQUIRE(std::holds_alternative<predict::Problem>(predict::Predictor::open(file)));
        const std::uint32_t crc = predict::checksum(std::string_view(file).substr(0, file.size() - 4));
        std::memcpy(&file[file.size() - 4], &crc, 4);
        const auto opened = predict::Predictor::open(file);
        if (const auto* predictor = std::get_if<predict::Predictor>(&opened)) {
            std::vector<double> scratch(predictor->scratch_size());
            REQUIRE(predictor->predict(std::vector(predictor->input_size(), 0.4), scratch).best < 2);
        } else {
            ++refused;
        }
    }
    CHECK(refused > 10);
    CHECK_FAILS(Model::load(sandbox.write("cut", good.substr(0, 500))), format, "damaged");
    CHECK_FAILS(Model::load(sandbox.write("text", "id,label,500,510,520\n")), format, "not an Albedo model");
}

TEST_CASE("a search over pure noise reports chance") {
    std::vector<double> accuracies;
    for (unsigned seed = 1; seed <= 4; ++seed)
        accuracies.push_back(Model::train(spectra(40, 0, seed), {.recipe = "pls-da"}).info().cv_accuracy);
    CHECK(mean(accuracies) == Approx(0.5).margin(0.1));
}

TEST_CASE("views of one seed, and seeds of one tray, stay together") {
    Table table = spectra(80, 0, 1, 4);
    REQUIRE(Model::train(table, lda).info().cv_accuracy > 0.95);
    CHECK(Model::train(table, {.recipe = "lda", .group = "specimen"}).info().cv_accuracy < 0.75);
    CHECK(
        Model::train(table, {.recipe = "lda", .group = "specimen", .test = "random:0.3"}).info().test_rows ==
        24);
    table.columns[1].name = "seed_id";
    CHECK(Model::train(table, lda).info().cv_accuracy < 0.75);
    table.columns[1].name = "tray";
    CHECK(Model::train(table, lda).info().cv_accuracy < 0.75);
    table.columns[1].cells = table.columns[0].cells;
    CHECK_THAT(Model::train(table, lda).info().notes.at(0),
               Catch::Contains("class and tray cannot be told apart"));
}

TEST_CASE(
    "runs that show the same seeds from another side stay together, and a side that is new draws a warning") {
    Table table = spectra(80, 0, 1, 4);
    table.columns[1].name = "id";
    table.columns.push_back({"run"});
    for (int row = 0; row < 80; ++row) table.columns[2].cells.push_back(std::to_string(row % 4));
    REQUIRE(Model::train(table, lda).info().cv_accuracy > 0.95);
    table.columns.push_back({"view", table.columns[2].cells});
    const Model model = Model::train(table, lda);
    CHECK(model.info().cv_accuracy < 0.75);
    CHECK(model.predict(table).warnings.empty());
    table.columns[3].cells[0] = "tip";
    CHECK_THAT(model.predict(table).warnings.at(0), Catch::Contains("the input's is tip"));
}

TEST_CASE("a row and its copy are never on two sides of a fold or of the test") {
    Table table = spectra(60, 0);
    table.columns.pop_back();
    table.append(Table(table).select({0, 1}));
    table.append(Table(table));
    const Sandbox sandbox;
    const ModelInfo info =
        Model::train(table,
                     {.recipe = sandbox.write("r.toml", "[[step]]\nuse = 'knn'\nk = 1"), .test = "every:3"})
            .info();
    CHECK(info.cv_accuracy < 0.8);
    CHECK(info.test_accuracy < 0.8);
    CHECK(info.test_rows == 40);
}

TEST_CASE("a column that gives the answer away stops the training") {
    Table table = spectra(60, 0.05);
    Column& column = table.columns.emplace_back(Column{"grade"});
    const auto cell = GENERATE(
        as<double (*)(int)>(), [](int row) { return row % 2 * 1.0; }, [](int row) { return row % 6 * 1.0; },
        [](int row) { return row % 2 + 0.001 * std::sin(row); });
    for (int row = 0; row < 60; ++row) column.cells.push_back(std::to_string(cell(row)));
    CHECK_FAILS(Model::train(table, {.features = "all"}), training, "column 'grade' gives the answer away");
    CHECK_FAILS(Model::train(table, {.features = "shape"}), training, "--ignore 'grade'");
    CHECK(Model::train(table, {.recipe = "lda", .ignore = {"grade"}, .features = "all"})
              .info()
              .features.empty());
}

TEST_CASE("a model whose check case gives another result is refused") {
    const Sandbox sandbox;
    Model::train(spectra(20, 0.05), lda).save(sandbox / "model");
    std::string file = read_file(sandbox / "model");
    *const_cast<double*>(predict::schema::GetModel(file.data())->check_scores()->data()) += 0.01;
    const std::uint32_t crc = predict::checksum(std::string_view(file).substr(0, file.size() - 4));
    std::memcpy(&file[file.size() - 4], &crc, 4);
    CHECK_FAILS(Model::load(sandbox.write("other", file)), format, "check case");
}

TEST_CASE("reference values are joined by id, and a doubtful join is refused") {
    Table table;
    table.columns = {Column{"id", {"s1", "s2", "s3"}}, Column{"run", {"a", "a", "a"}}};
    Table lab;
    lab.columns = {Column{"Seed_ID", {"s3", "s1", "s9"}}, Column{"oil", {"3.5", "1.5", "9"}}};
    const Table joined = with_references(table, lab, "oil");
    CHECK(joined.column("oil").cells == std::vector<std::string>{"1.5", "", "3.5"});
    CHECK_THAT(joined.notes.at(0), Catch::Contains("'s9'"));
    CHECK_FAILS(with_references(joined, lab, "oil"), mismatch, "of their own");
    table.columns[0].cells[1] = "s1";
    table.columns[1].cells[1] = "b";
    CHECK_FAILS(with_references(table, lab, "oil"), mismatch, "several runs have a seed 's1'");
    lab.columns.push_back({"run", {"a", "b", "a"}});
    CHECK(with_references(table, lab, "oil").column("oil").cells ==
          std::vector<std::string>{"", "1.5", "3.5"});
    lab.columns[0].cells[2] = "s3";
    CHECK_FAILS(with_references(table, lab, "oil"), mismatch, "a second value for 's3'");
}

TEST_CASE("test rows take no part in the model") {
    Table table = spectra(30, 0.05);
    const TrainOptions options{.recipe = "lda", .test = "every:3"};
    const double before = Model::train(table, options).predict_one(table.spectrum(0)).confidence;
    for (double& value : std::span(table.spectra).subspan(std::size_t{4} * 30, 60)) value *= 50;
    CHECK(Model::train(table, options).predict_one(table.spectrum(0)).confidence == before);
}

TEST_CASE("identifiers are never features") {
    const Table source = spectra(20, 0.1);
    Table table{{source.columns[0], {"BlobId"}, {"sample_no"}, {"order"}, {"area"}}};
    for (int row = 0; row < 20; ++row) {
        for (const int column : {1, 2})
            table.columns[column].cells.push_back(std::to_string(row % 2 * 100 + row));
        table.columns[3].cells.push_back(std::to_string(row));
        table.columns[4].cells.push_back(std::to_string(source.row(row)[12]));
    }
    CHECK(Model::train(table, lda).info().features == std::vector<std::string>{"area"});
    table.columns.push_back({"mass", std::vector<std::string>(20, "1,094")});
    CHECK_FAILS(Model::train(table, lda), format, "'1,094' is not a number");
    table.columns.pop_back();
    CHECK_FAILS(Model::train(table, {.ignore = {"area"}}), training, "no numeric columns");
}

TEST_CASE("a model converts units that convert exactly, and refuses other input") {
    Table table = spectra(40, 0.05);
    table.columns.push_back({"instrument", std::vector<std::string>(40, "A")});
    table.columns.push_back({"reference_basis", std::vector<std::string>(40, "relative")});
    const Model model = Model::train(table, lda);

    Table converted = table.as(Quantity::absorbance);
    converted.axis = converted.axis.in(AxisUnit::wavenumber);
    CHECK(model.predict(converted).rows[3].confidence == Approx(model.predict(table).rows[3].confidence));
    CHECK(model.predict(converted).warnings.empty());

    Table other = table;
    other.axis.values[5] += 1;
    CHECK_FAILS(model.predict(other), mismatch, "--resample");
    CHECK(model.evaluate(other, "label", {.resample = true}).accuracy == 1);
    other.axis.values[0] += 1;
    CHECK_FAILS(model.predict(other, {.resample = true}), mismatch, "never extrapolated");

    other = table;
    other.columns[2].cells[0] = "B";
    CHECK_THAT(model.predict(other).warnings.at(0), Catch::Contains("instrument is A, and the input's is B"));
    other.columns[3].cells[0] = "certified";
    CHECK_FAILS(model.predict(other), mismatch, "reference_basis");
    table.quantity = Quantity::counts;
    CHECK_FAILS(model.predict(table), mismatch, "counts");
}

TEST_CASE("a foreign sample is unknown, and one with an invalid value is not classified") {
    const Model model = Model::train(spectra(60, 0.05), lda);
    Table table = spectra(100, 0.05, 2);
    CHECK(model.evaluate(table, "label").unknown_share <= 0.02);
    table.spectra[3] += 0.2;
    table.spectra[33] = not_a_number;
    const Predictions predictions = model.predict(table);
    CHECK(predictions.rows[0].label == "unknown");
    CHECK(predictions.rows[0].best == "a");
    CHECK(predictions.rows[1].label == "invalid");
    CHECK(predictions.rows[1].best.empty());
}

TEST_CASE("the metrics follow from the confusion matrix") {
    const Model model = Model::train(spectra(40, 0.1), lda);
    Table table = spectra(10, 0.1, 2);
    table.columns[0].cells[0] = table.columns[0].cells[2] = "b";
    const Evaluation figures = model.evaluate(table, "label");
    CHECK(figures.accuracy == Approx(0.8));
    CHECK(figures.kappa == Approx(0.6));
    CHECK(figures.classes[1].taken_for == std::vector<std::size_t>{2, 5});
    CHECK(figures.classes[0].precision == Approx(0.6));
    CHECK(figures.classes[1].sensitivity == Approx(5.0 / 7));
    CHECK(figures.classes[0].specificity == Approx(5.0 / 7));
    CHECK(figures.classes[0].f1 == Approx(0.75));
}

TEST_CASE("data that cannot support a model is refused, and rows that are left out are reported") {
    const Sandbox sandbox;
    Table table = spectra(20, 0.05);
    CHECK_FAILS(Model::train(table, {.label = "kind"}), mismatch, "no column 'kind'");
    CHECK_FAILS(Model::train(table, {.test = "each:3"}), usage, "every:3");
    CHECK_FAILS(Model::train(table, {.label = "specimen"}), training, "only one row");
    CHECK_FAILS(
        Model::train(table, {.recipe = sandbox.write("r.toml", "[[step]]\nuse = 'pls-da'\ncomponents = 25")}),
        training, "at most");
    table.spectra[31] = not_a_number;
    CHECK(Model::train(table, lda).info().notes.at(0) ==
          "Left out 1 rows with invalid values; the first is data row 2.");
}

TEST_CASE("samples that were empty, or were taken twice, are not trained on") {
    Table table = spectra(40, 0.1);
    Column& flags = table.columns.emplace_back(Column{"flag", std::vector<std::string>(40)});
    flags.cells[4] = flags.cells[5] = "unchanged";
    flags.cells[9] = "empty";
    flags.cells[10] = "touching";
    const ModelInfo info = Model::train(table, {.recipe = "lda"}).info();
    CHECK(info.training_rows == 37);
    CHECK_THAT(join(info.notes), Catch::Contains("Left out 2 rows with the flag unchanged"));
}

TEST_CASE("a trial that fits only some folds has the loss of the rows that judged it") {
    // Only the folds that hold out 4 of the 22 rows leave enough for 17 components.
    const train::Recipe recipe =
        train::parse_recipe("folds = 5\nstep = [{ use = 'pls', components = [1, 17] }]");
    Table table = spectra(22, 0);
    for (int row = 0; row < 22; ++row) table.columns[0].cells[row] = std::to_string(row * 7 % 22);
    const train::Samples samples =
        train::make_dataset(table, {.recipe = recipe, .label = "label", .regression = true}).samples;
    const train::Search search(recipe, samples);
    const train::Trial& trial = search.trials().back();
    double loss = 0;
    for (const train::Split& split : train::folds(samples, 5)) {
        if (split.held_out.size() != 4) continue;
        const train::Samples held_out = samples.select(split.held_out);
        loss += train::loss(
            train::applied(train::fit(*trial.steps, samples.select(split.training)).whole(), held_out.x),
            held_out);
    }
    CHECK(trial.folds == 3);
    CHECK(trial.loss == Approx(loss / 12));
}

}  // namespace albedo::test
