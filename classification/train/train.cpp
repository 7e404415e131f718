#include "train/train.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <cblas.h>

#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "train/algebra.hpp"
#include "train/metrics.hpp"
#include "train/splits.hpp"
#include "train/studying.hpp"

namespace albedo::train {
namespace {

/// Takes the test rows out of `data`. A row that repeats one of them is no training row either.
Samples set_test_aside(Dataset& data, const std::string& rule) {
    Samples& all = data.samples;
    auto [training, test] = test_split(all, rule);
    const Indices firsts = originals(all.x);
    std::set<int> tested;
    for (const int row : test) tested.insert(firsts[row]);
    if (const std::size_t repeats = firsts.size() - std::set(firsts.begin(), firsts.end()).size();
        repeats > 0)
        data.notes.push_back(
            fmt::format("{} rows repeat an earlier row; in cross-validation they stayed with it.", repeats));
    if (const std::size_t copies =
            std::erase_if(training, [&](int row) { return tested.contains(firsts[row]); });
        copies > 0)
        data.notes.push_back(fmt::format("Left out {} rows that repeat a test row.", copies));
    all.groups = merged(all.groups, firsts);

    Samples held_out = all.select(test);
    all = all.select(training);
    for (std::size_t index = 0; index < training.size(); ++index)
        data.rows[index] = data.rows[training[index]];
    data.rows.resize(training.size());
    if (std::set(all.groups.begin(), all.groups.end()).size() < 2)
        fail(ErrorCode::training, "there are too few rows or groups to cross-validate; measure more");
    for (std::size_t index = 0; index < data.class_names.size(); ++index)
        if (!std::ranges::contains(all.classes, index))
            fail(ErrorCode::training, "the test rows leave nothing of class '{}' to train on; measure more",
                 data.class_names[index]);
    return held_out;
}

std::vector<Answer> answers_of(const Matrix& scores, const Samples& samples,
                               const std::vector<bool>& unknown = {}) {
    const Matrix probabilities = applied(softmax(1, scores.cols()), scores);
    std::vector<Answer> answers;
    for (int row = 0; const int best : winners(scores)) {
        answers.push_back(
            {samples.classes[row], best, !unknown.empty() && unknown[row], flatten(probabilities.row(row))});
        ++row;
    }
    return answers;
}

double rms_error(const Matrix& scores, const Samples& samples) {
    return scores.rows() == 0 ? not_a_number
                              : std::sqrt(loss(scores, samples) / static_cast<double>(scores.rows()));
}

Matrix scores_of(const Learnt& learnt, const Samples& samples) {
    return learnt.gain * applied(learnt.fitted.whole(), samples.x);
}

void add_comparison(schema::ValidationT& figures, const Recipe& recipe, const Validation& validation,
                    const Dataset& data, const Samples& test) {
    const auto summary = [&](const Matrix& scores, const Samples& samples) -> std::vector<double> {
        if (scores.rows() == 0) return {};
        if (samples.regression()) return {rms_error(scores, samples)};
        const Evaluation all = assess(data.class_names, answers_of(scores, samples));
        return {all.accuracy, all.precision, all.sensitivity, all.specificity, all.f1, all.kappa, all.auc};
    };
    for (const auto& [index, each] : validation.routes) {
        schema::ComparedT& row = *figures.compared.emplace_back(std::make_unique<schema::ComparedT>());
        row.name = join(recipe.routes[index].names);
        row.settings = describe_choice(recipe.routes[index], *each.chosen);
        row.saved = index == validation.saved.learnt.route;
        row.training = summary(scores_of(each.learnt, data.samples), data.samples);
        row.cv = summary(each.held_out, data.samples);
        row.test = summary(scores_of(each.learnt, test), test);
    }
}

/// The confusion matrix is that of all held-out rows, in cross-validation and in the test.
void add_counts(schema::ValidationT& figures, const std::vector<Answer>& cv, const std::vector<Answer>& test,
                std::size_t classes) {
    const auto right = [](const Answer& each) { return each.best == each.truth; };
    const auto strictly_right = [&](const Answer& each) { return right(each) && !each.unknown; };
    figures.cv_accuracy = static_cast<double>(std::ranges::count_if(cv, right)) / figures.training_rows;
    figures.cv_strict_correct = static_cast<std::uint32_t>(std::ranges::count_if(cv, strictly_right));
    figures.test_correct = static_cast<std::uint32_t>(std::ranges::count_if(test, right));
    figures.test_strict_correct = static_cast<std::uint32_t>(std::ranges::count_if(test, strictly_right));
    figures.confusion.resize(classes * (classes + 1));
    for (const auto* answers : {&cv, &test})
        for (const Answer& each : *answers)
            ++figures.confusion[each.truth * (classes + 1) + (each.unknown ? classes : each.best)];
}

/// Leaves only the points and features that the model reads.
schema::InputT narrowed(schema::InputT input, const Indices& columns) {
    const std::vector<double> axis = std::exchange(input.axis, {});
    const std::vector<std::string> features = std::exchange(input.features, {});
    for (const std::size_t column : columns)
        if (column < axis.size())
            input.axis.push_back(axis[column]);
        else
            input.features.push_back(features[column - axis.size()]);
    return input;
}

}  // namespace

Trained train_model(const Table& table, const Job& job) {
    openblas_set_num_threads(1);
    Dataset data = make_dataset(table, job);
    const Samples test = set_test_aside(data, job.test);
    const Samples& training = data.samples;
    const Validation validation = validate(job, training);
    const Learnt& learnt = validation.saved.learnt;
    const Fitted& fitted = learnt.fitted;
    const auto measured_of = [&](const Samples& samples) {
        return applied(fitted.graph, columns_of(samples.x, fitted.inputs), fitted.measured);
    };
    const Samples measured = training.with(measured_of(training), Axis());
    const Novelty novelty = fit_novelty(measured, fitted.mixed_units);
    Trained result;
    if (job.study) result.study = make_study(data, validation, measured.x, novelty);

    schema::ModelT model;
    schema::ValidationT& figures = *(model.validation = std::make_unique<schema::ValidationT>());
    figures.training_rows = static_cast<std::uint32_t>(training.x.rows());
    figures.test_rows = static_cast<std::uint32_t>(test.x.rows());
    figures.cv_accuracy = figures.rmsecv = figures.rmsep = not_a_number;
    if (job.regression) {
        model.value = table.column(job.label).name;
        figures.rmsecv = rms_error(validation.saved.held_out, training);
        figures.rmsep = rms_error(scores_of(learnt, test), test);
    } else {
        const std::vector<Answer> in_folds =
            answers_of(validation.saved.held_out, training, novelty.beyond(novelty.held_out));
        const std::vector<Answer> in_test = answers_of(
            scores_of(learnt, test), test, novelty.beyond(applied(novelty.graph, measured_of(test))));
        add_counts(figures, in_folds, in_test, data.class_names.size());
        result.study.cv = assess(data.class_names, in_folds);
        if (!in_test.empty()) result.study.test = assess(data.class_names, in_test);
    }
    add_comparison(figures, job.recipe, validation, data, test);
    figures.permuted = validation.permuted;
    figures.notes = data.notes;
    if (!fitted.outliers.empty())
        figures.notes.push_back(
            fmt::format("{} training rows were screened out as outliers; every row was still judged.",
                        fitted.outliers.size()));

    Graph graph = fitted.graph;
    model.prepared = static_cast<std::uint32_t>(fitted.prepared);
    model.output = model.scores = static_cast<std::uint32_t>(graph.size());
    if (!job.regression) model.output = attach(graph, softmax(learnt.gain, learnt.classes), model.scores);
    model.distances = attach(graph, novelty.graph, fitted.measured);
    model.limits = flatten(novelty.limits);
    model.classes = data.class_names;
    model.recipe = recipe_text(fitted.steps);
    model.input = std::make_unique<schema::InputT>(narrowed(std::move(data.input), fitted.inputs));
    result.file =
        serialise(std::move(model), std::move(graph), column_means(columns_of(training.x, fitted.inputs)));
    if (job.progress) job.progress(1);
    return result;
}

}  // namespace albedo::train
