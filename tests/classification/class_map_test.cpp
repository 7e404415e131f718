#include <limits>
#include <set>

#include "classification/spectra.hpp"

namespace albedo::test {
namespace {

/// Some of every verdict, in two lines that end within a block.
Table mixed_pixels() {
    Table pixels = spectra(2 * 1061, 0.05, 2);
    for (std::size_t row = 0; row < pixels.rows(); row += 7) pixels.spectra[row * 30 + row % 30] += 0.4;
    for (std::size_t row = 0; row < pixels.rows(); row += 61)
        pixels.spectra[row * 30 + 9] = std::numeric_limits<double>::quiet_NaN();
    return pixels;
}

}  // namespace

TEST_CASE("a class map says of each pixel what the model says of its spectrum") {
    const Sandbox sandbox;
    const std::string steps = GENERATE(
        "{ use = 'lda' }", "{ use = 'snv' }, { use = 'pls-da' }",
        "{ use = 'range', to = 720 }, { use = 'qda' }", "{ use = 'z-score' }, { use = 'svm' }",
        "{ use = 'knn' }", "{ use = 'simca' }", "{ use = 'svm', kernel = 'polynomial', cost = 1 }",
        "{ use = 'xgboost', rounds = 3 }",
        "{ use = 'stack', members = [{ use = 'lda' }, { use = 'naive-bayes' }] }, { use = 'logistic' }");
    const bool in_percent = steps.contains("knn");
    CAPTURE(steps);
    Table known = spectra(45, 0.05);
    for (std::size_t row = 0; row < known.rows(); row += 3) {
        known.columns[0].cells[row] = "c";
        known.spectra[row * 30 + 20] += 0.03;
    }
    const Model model =
        Model::train(known, {.recipe = sandbox.write("r.toml", "folds = 2\nstep = [" + steps + "]")});

    Table pixels = mixed_pixels();
    if (in_percent) pixels.quantity = Quantity::percent;
    const Cube cube({1061, 2, pixels.axis, pixels.quantity});
    for (std::size_t i = 0; i < pixels.spectra.size(); ++i)
        pixels.spectra[i] = cube.band(i % 30)[i / 30] =
            static_cast<float>(pixels.spectra[i] * (in_percent ? 100 : 1));
    const ClassMap map(model, cube);

    std::vector<std::string> wanted;
    for (const Prediction& row : model.predict(pixels).rows) wanted.push_back(row.label);
    std::vector<std::string> found;
    for (const float index : map.indices().values())
        found.push_back(map.names().at(static_cast<std::size_t>(index)));
    CHECK(found == wanted);
    CHECK(std::set(wanted.begin(), wanted.end()).size() >= 4);
    for (std::size_t index = 0; index < map.names().size(); ++index)
        CHECK(map.counts()[index] ==
              static_cast<std::size_t>(std::ranges::count(wanted, map.names()[index])));
}

}  // namespace albedo::test
