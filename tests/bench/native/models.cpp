#include <fmt/format.h>

#include "albedo/albedo.hpp"
#include "core/files.hpp"
#include "jobs.hpp"
#include "timing.hpp"
#include "train/dataset.hpp"
#include "train/random.hpp"
#include "train/search.hpp"
#include "train/steps/relieff.hpp"

namespace albedo::bench {
namespace {

using namespace train;

const std::string preprocessing = "{ use = 'savitzky-golay', window = 21, order = 3 }, { use = 'msc' }";

std::string steps(const std::string& list) {
    return "step = [" + list + "]";
}

Samples preprocessed(const Table& table) {
    const Recipe start = parse_recipe(steps(preprocessing + ", { use = 'lda' }"));
    const Samples raw = make_dataset(table, {start, "label"}).samples;
    return Fitting(raw).add(std::span(start.routes[0].pipelines[0]).first(2)).samples();
}

Results time_prediction(const Table& table, const std::string& path) {
    const auto trained = [&](const std::string& model) {
        write_file(path, "outer_folds = 2\n" + steps(preprocessing + ", " + model), true);
        return Model::train(table, {.recipe = path});
    };
    const Model pls = trained("{ use = 'pls-da', components = 5 }");
    const Model svm = trained("{ use = 'svm', cost = 1e6, gamma = 1e-4 }");
    const std::vector<double> one = table.spectrum(0);
    return {{"predict_one_plsda", median_seconds([&] { pls.predict_one(one); })},
            {"predict_one_svm", median_seconds([&] { svm.predict_one(one); })},
            {"predict_all_plsda", median_seconds([&] { pls.predict(table); })}};
}

}  // namespace

Results models(Words words) {
    const Table table = read_table(words[0]);
    Results results = time_prediction(table, words[0] + ".toml");
    const Samples samples = preprocessed(table);
    // As the peer does: on preprocessed rows, one search and the fit of its winner.
    const auto time_search = [&](const std::string& name, const std::string& model) {
        Recipe recipe = parse_recipe(steps(model));
        recipe.search_rows = table.rows();
        results[name] = median_seconds([&] {
            const Search search(recipe, samples);
            fit(*search.winner().steps, samples);
            results[name + "_accuracy"] = 1 - search.winner().loss;
        });
    };
    time_search("plsda_search",
                fmt::format("{{ use = 'pls-da', components = [{}] }}", fmt::join(counting(20, 1), ",")));
    if (table.rows() > 1000) return results;  // The peer's grid would take hours.
    std::vector<std::string> decades;
    for (int power = -8; power <= 8; ++power) decades.push_back(fmt::format("1e{}", power));
    time_search("svm_grid",
                fmt::format("{{ use = 'svm', cost = [{0}], gamma = [{0}] }}", fmt::join(decades, ",")));
    return results;
}

Results genetic(Words words) {
    const Samples samples = preprocessed(read_table(words[0]));
    const auto time_of = [&](const std::string& step) {
        const Recipe recipe = parse_recipe(steps(step + ", { use = 'lda' }"));
        return seconds([&] { transform(recipe.routes[0].pipelines[0][0], samples); });
    };
    return {{"genetic", time_of("{ use = 'genetic' }")},
            {"genetic_points_4_runs", time_of("{ use = 'genetic', regress_on = 'points', runs = 4 }")}};
}

Results stack(Words words) {
    Recipe recipe = load_recipe("medicago");
    recipe.keep({"All features", "Stack"});
    recipe.compare = false;
    const Samples samples = make_dataset(read_table(words[0]), {recipe, "label"}).samples;
    return {{"stack", seconds([&] { Search(recipe, samples).learn(); })}};
}

Results relieff(Words words) {
    Samples samples{Matrix(std::stoi(words[0]), std::stoi(words[1])), Axis(), Indices(), 8};
    Random random;
    std::generate_n(samples.x.data(), samples.x.size(), [&] { return random.share(); });
    for (int row = 0; row < samples.x.rows(); ++row) samples.classes.push_back(row % samples.class_count);
    return {{"relieff", seconds([&] { relieff_weights(samples, 10); })}};
}

}  // namespace albedo::bench
