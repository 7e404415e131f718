// Prints a JSON object of median seconds, for the peer's table of spectra and the peer's models.
#include <fmt/format.h>

#include "albedo/albedo.hpp"
#include "core/files.hpp"
#include "timing.hpp"
#include "train/dataset.hpp"
#include "train/random.hpp"
#include "train/search.hpp"
#include "train/steps/relieff.hpp"

namespace {

using namespace albedo;
using namespace albedo::train;

const std::string preprocessing = "{ use = 'savitzky-golay', window = 21, order = 3 }, { use = 'msc' }";

std::string steps(const std::string& list) {
    return "step = [" + list + "]";
}

class Figures {
public:
    void add(const std::string& name, double value) {
        entries_.push_back(fmt::format("\"{}\": {:.4g}", name, value));
    }
    void print() const { fmt::print("{{{}}}\n", fmt::join(entries_, ", ")); }

private:
    std::vector<std::string> entries_;
};

void time_prediction(const Table& table, const std::string& path, Figures& figures) {
    const auto trained = [&](const std::string& model) {
        write_file(path, steps(preprocessing + ", " + model), true);
        return Model::train(table, {.recipe = path});
    };
    const Model pls = trained("{ use = 'pls-da', components = 5 }");
    const Model svm = trained("{ use = 'svm', cost = 1e6, gamma = 1e-4 }");
    const std::vector<double> one = table.spectrum(0);
    figures.add("predict_one_plsda", median_seconds([&] { pls.predict_one(one); }, 500));
    figures.add("predict_one_svm", median_seconds([&] { svm.predict_one(one); }, 500));
    figures.add("predict_all_plsda", median_seconds([&] { pls.predict(table); }, 20));
}

/// As the peer does: on preprocessed rows, one search and the fit of its winner. Returns its accuracy.
double time_search(const Samples& samples, const std::string& name, const std::string& model,
                   Figures& figures) {
    const Recipe recipe = parse_recipe(steps(model));
    double accuracy = 0;
    figures.add(name, median_seconds([&] {
                    const Search search(recipe, samples);
                    fit(*search.winner().steps, samples);
                    accuracy = 1 - search.winner().loss;
                }));
    return accuracy;
}

void time_training(const Table& table, Figures& figures) {
    const Recipe start = parse_recipe(steps(preprocessing + ", { use = 'lda' }"));
    const Samples raw = make_dataset(table, {start, "label"}).samples;
    const Samples samples = Fitting(raw).add(std::span(start.routes[0].pipelines[0]).first(2)).samples();
    std::vector<std::string> decades;
    for (int power = -8; power <= 8; ++power) decades.push_back(fmt::format("1e{}", power));
    time_search(samples, "plsda_search",
                fmt::format("{{ use = 'pls-da', components = [{}] }}", fmt::join(counting(20, 1), ",")),
                figures);
    figures.add("svm_grid_accuracy", time_search(samples, "svm_grid",
                                                 fmt::format("{{ use = 'svm', cost = [{0}], gamma = [{0}] }}",
                                                             fmt::join(decades, ",")),
                                                 figures));
    const auto time_genetic = [&](const std::string& name, const std::string& step) {
        const Recipe recipe = parse_recipe(steps(step + ", { use = 'lda' }"));
        figures.add(name, seconds([&] { transform(recipe.routes[0].pipelines[0][0], samples); }));
    };
    time_genetic("genetic", "{ use = 'genetic' }");
    time_genetic("genetic_points_4_runs", "{ use = 'genetic', regress_on = 'points', runs = 4 }");
}

void time_relieff(Figures& figures) {
    Samples samples{Matrix(5760, 3000), Axis(), Indices(), 8};
    Random random;
    std::generate_n(samples.x.data(), samples.x.size(), [&] { return random.share(); });
    for (int row = 0; row < samples.x.rows(); ++row) samples.classes.push_back(row % samples.class_count);
    figures.add("relieff", seconds([&] { relieff_weights(samples, 10); }));
}

}  // namespace

int main(int count, char** words) try {
    if (count != 2) throw std::invalid_argument("give the path of a table");
    const Table table = read_table(words[1]);
    Figures figures;
    time_prediction(table, std::string(words[1]) + ".toml", figures);
    time_training(table, figures);
    time_relieff(figures);
    figures.print();
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
