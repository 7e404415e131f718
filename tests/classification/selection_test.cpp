#include <algorithm>

#include "classification/spectra.hpp"

namespace albedo::test {
namespace {

Model trained(const Sandbox& sandbox, const Table& table, const std::string& recipe,
              const std::string& features = "") {
    return Model::train(table, {.recipe = sandbox.write("r.toml", recipe), .features = features});
}

}  // namespace

TEST_CASE("each selection finds the bands that differ, and the model then reads no others") {
    const Sandbox sandbox;
    const std::string step =
        GENERATE("use = 'relieff', keep = 3", "use = 'genetic', window = 3, runs = 3, generations = 10",
                 "use = 'band-filter', at_least = 3, members = [{ use = 'lda' }, { use = 'logistic' }]");
    const Table table = spectra(90, 0.04);
    const Model model =
        trained(sandbox, table, "folds = 3\nstep = [{ use = 'z-score' }, { " + step + " }, { use = 'lda' }]");
    const Axis& axis = model.info().axis;
    CHECK(axis.size() <= 6);
    CHECK(std::ranges::count_if(axis.values, [](double nm) { return std::abs(nm - 620) <= 20; }) >= 2);
    Table fresh = spectra(40, 0.04, 2);
    CHECK(model.evaluate(fresh.resampled(axis), "label").accuracy >= 0.95);
    fresh.spectra[axis.values[0] == 500 ? 29 : 0] = NAN;
    CHECK(model.evaluate(fresh, "label").invalid_share == 0);
}

TEST_CASE("a selection among pure noise reports chance, and little confidence") {
    const Sandbox sandbox;
    const std::string step = GENERATE("use = 'relieff', keep = 3",
                                      "use = 'genetic', window = 1, share = 0.3, runs = 2, generations = 20");
    double accuracy = 0;
    double confidence = 0;
    for (unsigned seed = 1; seed <= 5; ++seed) {
        const Model model =
            trained(sandbox, spectra(40, 0, seed), "folds = 4\nstep = [{ " + step + " }, { use = 'lda' }]");
        accuracy += model.info().cv_accuracy / 5;
        for (const Prediction& each : model.predict(spectra(20, 0, 9)).rows)
            confidence += each.confidence / 100;
    }
    CHECK(accuracy == Approx(0.5).margin(0.1));
    CHECK(confidence < 0.62);
}

TEST_CASE("spectral steps leave the features beside a spectrum as they are") {
    const Sandbox sandbox;
    Table table = spectra(20, 0.05);
    Column& area = table.columns.emplace_back(Column{"area"});
    for (int row = 0; row < 20; ++row) area.cells.push_back(std::to_string(5 + row * 7 % 5) + ".5");
    table.columns.erase(table.columns.begin() + 1);
    const std::string recipe = "step = [{ use = 'snv' }, { use = 'lda', shrinkage = 0.1 }]";
    std::vector<double> expected = trained(sandbox, table, recipe).preprocess(table).spectrum(3);
    expected.push_back(6.5);
    CHECK(trained(sandbox, table, recipe, "all").preprocess(table).spectrum(3) == expected);
}

TEST_CASE("a model of few bands makes the head strobe only those and its longest") {
    const Sandbox sandbox;
    const Instrument head = calibrated("virtual:head?size=400&bands=8");
    const Table all = measure(head, {.count = 3});
    const std::vector<double>& bands = all.axis.values;
    const Model model =
        trained(sandbox, all, "folds = 3\nstep = [{ use = 'relieff', keep = 3 }, { use = 'lda' }]");
    std::vector<double> expected = model.info().axis.values;
    if (expected.back() != bands.back()) expected.push_back(bands.back());

    const Table few = measure(head, {.model = model, .run = sandbox / "run"});
    CHECK(few.axis.values == expected);
    const Table whole = measure(head, {.model = model, .all_bands = true});
    CHECK(whole.axis.values == bands);
    REQUIRE(few.rows() == whole.rows());
    CHECK(rms_difference(few.spectra, whole.resampled(few.axis).spectra) < 0.002);
    CHECK(few.column("best").cells == whole.column("best").cells);
    CHECK(Run::open(sandbox / "run").capture(1).cube().info().axis.values == expected);
}

}  // namespace albedo::test
