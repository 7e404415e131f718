#include "train/train.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include <cblas.h>
#include <fmt/core.h>

#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "predict/predictor.hpp"
#include "train/dataset.hpp"
#include "train/novelty.hpp"
#include "train/search.hpp"

namespace albedo::train {
namespace {

/// What each row got while it was held out.
struct HeldOut {
    Matrix scores;
    Matrix distances;
};

template <class Chooser>
HeldOut cross_validate(const Grouped& data, std::size_t fold_count, Chooser pipeline_for) {
    const std::vector<Split> splits = folds(data, fold_count);
    HeldOut result{Matrix(data.groups.size(), data.samples.class_count), Matrix(data.groups.size(), 2)};
    parallel_for(splits.size(), [&](std::size_t fold) {
        const Grouped training = data.select(splits[fold].training);
        const Rows& rows = splits[fold].held_out;
        const Fitted fitted = fit(pipeline_for(training), training.samples);
        const Matrix held_out = fitted.preprocess(data.samples.x(rows, Eigen::all));
        result.scores(rows, Eigen::all) = apply(fitted.classifier, held_out);
        result.distances(rows, Eigen::all) =
            fit_novelty(fitted.preprocess(training.samples.x), data.samples.axis.size() == 0)(held_out);
    });
    return result;
}

/// The softmax under which the held-out rows' true classes are likeliest. As in Platt's method, a little of
/// each target goes to the other classes, so that a perfect score does not claim certainty.
Node fit_softmax(const Matrix& scores, const std::vector<int>& classes) {
    const double doubt = 1 / static_cast<double>(scores.rows() + 2);
    const auto node_at = [&](double log_gain) {
        return make_node(schema::SoftmaxT{.gain = std::exp(log_gain)}, scores.cols());
    };
    const auto likelihood = [&](double log_gain) {
        const Matrix probabilities = apply(node_at(log_gain), scores);
        double total = 0;
        for (Eigen::Index row = 0; row < scores.rows(); ++row) {
            const double right = std::clamp(probabilities(row, classes[row]), 1e-15, 1 - 1e-15);
            total += (1 - doubt) * std::log(right) + doubt * std::log1p(-right);
        }
        return total;
    };
    double best = -4;
    for (const double step : {2.0, 0.5, 0.1}) {
        std::vector<double> tried(11);
        for (int i = 0; i < 11; ++i) tried[i] = likelihood(best + step * (i - 5));
        best += step * static_cast<double>(std::ranges::max_element(tried) - tried.begin() - 5);
    }
    return node_at(best);
}

schema::ValidationT validation(double cv_loss, double test_loss, const Split& split, bool regression) {
    schema::ValidationT figures;
    figures.training_rows = static_cast<std::uint32_t>(split.training.size());
    figures.test_rows = static_cast<std::uint32_t>(split.held_out.size());
    figures.cv_accuracy =
        regression ? not_a_number : (figures.training_rows - cv_loss) / figures.training_rows;
    figures.test_correct = regression ? 0 : figures.test_rows - static_cast<std::uint32_t>(test_loss);
    figures.rmsecv = regression ? std::sqrt(cv_loss / figures.training_rows) : not_a_number;
    figures.rmsep =
        regression && figures.test_rows > 0 ? std::sqrt(test_loss / figures.test_rows) : not_a_number;
    return figures;
}

void add_nodes(schema::ModelT& model, const Fitted& fitted, const std::optional<Node>& softmax,
               const Novelty& novelty) {
    const auto add = [&](Node node, std::uint32_t source) {
        node.source = source;
        model.nodes.push_back(std::make_unique<Node>(std::move(node)));
        return static_cast<std::uint32_t>(model.nodes.size());
    };
    std::uint32_t features = 0;
    for (const Node& node : fitted.preprocessing) features = add(node, features);
    model.output = add(fitted.classifier, features);
    if (softmax) model.output = add(*softmax, model.output);
    model.distances = add(novelty.distances, add(novelty.scale, features));
}

}  // namespace

std::string train_model(const Table& table, const Job& job) {
    openblas_set_num_threads(1);
    Dataset dataset = make_dataset(table, job);
    Grouped all{std::move(dataset.samples), std::move(dataset.groups)};
    const Split split = test_split(all, job.test);
    if (const std::size_t repeats = join_duplicates(all); repeats > 0)
        dataset.notes.push_back(
            fmt::format("{} rows repeat an earlier row; in cross-validation they stayed with it.", repeats));
    const Grouped training = all.select(split.training);
    const Grouped test = all.select(split.held_out);

    std::mutex mutex;
    double done = 0;
    const auto fold_done = [&] {
        const std::lock_guard lock(mutex);
        if (job.progress)
            job.progress(++done / static_cast<double>(job.recipe.folds * (job.recipe.folds + 1) + 1));
    };
    const auto search = [&](const Grouped& data) { return choose(job.recipe, data, fold_done); };
    const Pipeline pipeline = search(training);
    const HeldOut chosen = cross_validate(training, job.recipe.folds,
                                          [&](const Grouped&) -> const Pipeline& { return pipeline; });
    const HeldOut searched =
        has_choices(job.recipe) ? cross_validate(training, job.recipe.folds, search) : chosen;
    const Fitted fitted = fit(pipeline, training.samples);

    schema::ModelT model;
    model.version = predict::format_version;
    model.input = std::make_unique<schema::InputT>(std::move(dataset.input));
    model.classes = dataset.class_names;
    model.recipe = recipe_text(pipeline);
    model.limits = novelty_limits(chosen.distances);
    model.value = job.regression ? table.column(job.label).name : "";
    add_nodes(
        model, fitted,
        job.regression ? std::nullopt : std::optional(fit_softmax(chosen.scores, training.samples.classes)),
        fit_novelty(fitted.preprocess(training.samples.x), training.samples.axis.size() == 0));
    model.validation = std::make_unique<schema::ValidationT>(
        validation(loss(searched.scores, training.samples), loss(fitted.scores(test.samples.x), test.samples),
                   split, job.regression));
    model.validation->notes = dataset.notes;
    if (job.progress) job.progress(1);
    return serialise(model);
}

}  // namespace albedo::train
