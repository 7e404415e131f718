#include "train/studying.hpp"

#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"
#include "train/algebra.hpp"
#include "train/importance.hpp"
#include "train/splits.hpp"

namespace albedo::train {
namespace {

constexpr std::size_t most_drawn = 1200;

std::vector<ClassStudy> study_classes(const Dataset& data, const Matrix& measured, bool mixed_units,
                                      const Novelty& novelty) {
    const Samples& samples = data.samples;
    const Matrix x = mixed_units ? Matrix(centred(measured) * inverse_deviations(measured).asDiagonal())
                                 : centred(measured);
    const Matrix loadings = principal_components(x, 2).loadings;
    Matrix scores = Matrix::Zero(x.rows(), 2);
    scores.leftCols(loadings.rows()) = x * loadings.transpose();

    std::vector<ClassStudy> classes;
    for (const Indices& rows : samples.rows_by_class()) {
        ClassStudy& each = classes.emplace_back();
        if (!samples.regression()) each.name = data.class_names[classes.size() - 1];
        const Matrix own = rows_of(samples.x, rows);
        each.means = flatten(column_means(own));
        each.deviations =
            flatten(centred(own).colwise().norm() / std::sqrt(static_cast<double>(own.rows() - 1)));
    }
    const Indices drawn = thinned(samples, most_drawn);
    const std::vector<bool> unusual = novelty.beyond(novelty.held_out);
    for (int row = 0; row < x.rows(); ++row) {
        if (!unusual[row] && !std::ranges::binary_search(drawn, row)) continue;
        ClassStudy& each = classes[samples.classes[row]];
        each.first_scores.push_back(scores(row, 0));
        each.second_scores.push_back(scores(row, 1));
        each.q.push_back(novelty.held_out(row, 0) / novelty.limits(0));
        each.t2.push_back(novelty.held_out(row, 1) / novelty.limits(1));
    }
    return classes;
}

Effect effect_of(std::size_t column, const Graph& predictor, const Samples& samples) {
    constexpr Index settings = 15;
    const auto index = static_cast<Index>(column);
    const std::vector<double> seen = flatten(samples.x.col(index));
    Effect effect{column, flatten(Row::LinSpaced(settings, quantile(seen, 0.02), quantile(seen, 0.98))),
                  std::vector<Numbers>(samples.class_count)};
    Matrix x = rows_of(samples.x, thinned(samples, 100));
    for (const double setting : effect.settings) {
        x.col(index).setConstant(setting);
        const Row answers = column_means(applied(predictor, x));
        for (Index k = 0; k < answers.size(); ++k) effect.answers[k].push_back(answers(k));
    }
    return effect;
}

void add_importance(Study& study, const Samples& samples, const Validation& validation) {
    constexpr std::size_t most_effects = 6;
    const std::vector<Indices> windows = importance_windows(samples);
    if (windows.empty()) return;
    const Learnt& learnt = validation.saved.learnt;
    // The folds' models may have selected columns that the saved one does not read.
    const auto is_read = [&](int column) { return std::ranges::binary_search(learnt.fitted.inputs, column); };
    Row scores = validation.importance;
    for (Index index = 0; index < scores.size(); ++index)
        if (std::ranges::none_of(windows[index], is_read)) scores(index) = 0;
    scores = out_of_100(scores);
    std::vector<Importance> single;
    for (Index index = 0; const Indices& window : windows) {
        study.importance.push_back({static_cast<std::size_t>(window[window.size() / 2]), scores(index++)});
        if (window.size() == 1 && is_read(window[0])) single.push_back(study.importance.back());
    }
    std::ranges::stable_sort(single, std::greater(), &Importance::score);
    single.resize(std::min(single.size(), most_effects));
    const Graph predictor = learnt.predictor();
    for (const Importance& each : single) study.effects.push_back(effect_of(each.column, predictor, samples));
}

}  // namespace

Study make_study(const Dataset& training, const Validation& validation, const Matrix& measured,
                 const Novelty& novelty) {
    const Samples& samples = training.samples;
    const Fitted& fitted = validation.saved.learnt.fitted;
    Study study;
    study.axis = samples.axis;
    study.features = training.input.features;
    study.classes = study_classes(training, measured, fitted.mixed_units, novelty);
    study.steps = describe(fitted.steps);
    study.values = samples.values;
    if (samples.regression()) study.predicted = flatten(validation.saved.held_out);
    add_importance(study, samples, validation);
    for (const int row : fitted.outliers) study.screened.push_back(training.rows[row]);
    for (std::size_t row = 0; const bool unusual : novelty.beyond(novelty.held_out)) {
        if (unusual) study.unusual.push_back(training.rows[row]);
        ++row;
    }
    std::vector<Trial> trials = validation.trials;
    std::ranges::stable_sort(trials, {}, &Trial::rank);
    for (const Trial& trial : trials)
        if (trial.folds > 0 && trials.size() > 1)
            study.tried.push_back(
                {describe(*trial.steps), samples.regression() ? std::sqrt(trial.loss) : 1 - trial.loss,
                 trial.finalist, trial.passed_over, trial.steps == validation.saved.chosen});
    return study;
}

}  // namespace albedo::train
