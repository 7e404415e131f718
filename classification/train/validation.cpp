#include "train/validation.hpp"

#include <algorithm>
#include <mutex>

#include "core/parallel.hpp"
#include "train/algebra.hpp"
#include "train/confidence.hpp"
#include "train/importance.hpp"
#include "train/random.hpp"
#include "train/splits.hpp"

namespace albedo::train {
namespace {

/// What one search, on all rows or without a fold, has learnt.
struct Round {
    Validated saved;
    std::map<std::size_t, Validated> routes;
    std::vector<Trial> trials;
    Row importance;
};

Round run_round(const Job& job, const Samples& training, const Samples* held_out, const Search::Tick& tick) {
    const Recipe& recipe = job.recipe;
    const Search search(recipe, training, tick);
    const auto finish = [&](const Trial* trial) {
        Validated done{search.learn(*trial), trial->steps};
        if (held_out) done.held_out = done.learnt.gain * applied(done.learnt.fitted.whole(), held_out->x);
        return done;
    };
    Round round;
    const Trial* best = &search.winner();
    for (std::size_t route = 0; recipe.compare && route < recipe.routes.size(); ++route)
        if (const Trial* trial = search.best(route)) round.routes[route] = finish(trial);
    round.saved = recipe.compare ? round.routes.at(best->route) : finish(best);
    if (!held_out) {
        round.trials = search.trials();
        for (Trial& trial : round.trials) trial.start.reset();
        return round;
    }
    if (job.study)
        round.importance =
            permutation_importance(round.saved.learnt.predictor(), *held_out, importance_windows(training));
    round.saved.learnt = Learnt();
    for (auto& [route, validated] : round.routes) validated.learnt = Learnt();
    return round;
}

/// The search's own folds have taken part in choosing, so they make a model too sure of itself.
void calibrate(Validated& validated, const Samples& samples) {
    if (samples.regression()) return;
    const double factor = fit_gain(validated.held_out, samples.classes);
    validated.learnt.gain *= factor;
    validated.held_out *= factor;
}

/// The chosen model alone. A cost is searched again, since with shuffled labels a high one takes minutes to
/// solve.
Recipe final_model(const Validated& saved, const Recipe& recipe) {
    Recipe alone{.routes = std::vector<Route>(1), .folds = 2};
    std::vector<Pipeline>& pipelines = alone.routes.front().pipelines;
    for (const Pipeline& other : recipe.routes[saved.learnt.route].pipelines) {
        Pipeline steps(1, saved.chosen->back());
        if (steps.front().settings.contains("cost"))
            steps.front().settings["cost"] = other.back().number("cost");
        if (!std::ranges::contains(pipelines, steps)) pipelines.push_back(steps);
    }
    return alone;
}

/// It is fitted to two thirds of the preprocessed rows with their classes shuffled, and judged on the others.
std::vector<double> permutation_test(const Validated& saved, const Recipe& recipe, const Samples& all) {
    const Recipe model = final_model(saved, recipe);
    const Fitted& fitted = saved.learnt.fitted;
    Samples samples = all.select(thinned(all, recipe.search_rows));
    samples =
        samples.with(applied(fitted.graph, columns_of(samples.x, fitted.inputs), fitted.prepared), Axis());
    const Split split = folds(samples, 3).front();
    std::vector<double> accuracies(recipe.permutations);
    parallel_for(accuracies.size(), [&](std::size_t round) {
        Samples shuffled = samples;
        shuffled.classes = Random(round + 1).shuffled(samples.classes);
        const Samples held_out = shuffled.select(split.held_out);
        const Samples training = shuffled.select(split.training);
        const Matrix scores =
            applied(fit(*Search(model, training).winner().steps, training).whole(), held_out.x);
        accuracies[round] = 1 - loss(scores, held_out) / static_cast<double>(scores.rows());
    });
    return accuracies;
}

}  // namespace

std::vector<Indices> importance_windows(const Samples& samples) {
    constexpr Index most_windows = 40;
    constexpr Index most_features = 200;
    std::vector<Indices> windows = windows_of(samples, most_windows);
    if (samples.feature_count() > most_features) windows.resize(windows.size() - samples.feature_count());
    return windows;
}

Validation validate(const Job& job, const Samples& samples) {
    const std::vector<Split> splits = folds(samples, job.recipe.outer_folds);
    std::mutex mutex;
    double done = 0;
    const auto tick = [&](double share) {
        const std::lock_guard lock(mutex);
        if (job.progress) job.progress(done += share / static_cast<double>(splits.size() + 1) * 0.49);
    };
    std::vector<Round> rounds(splits.size() + 1);
    parallel_for(rounds.size(), [&](std::size_t index) {
        if (index == 0) {
            rounds[0] = run_round(job, samples, nullptr, tick);
        } else {
            const Samples held_out = samples.select(splits[index - 1].held_out);
            rounds[index] = run_round(job, samples.select(splits[index - 1].training), &held_out, tick);
        }
        tick(1);
    });

    Validation result{std::move(rounds[0].saved), std::move(rounds[0].routes), std::move(rounds[0].trials)};
    const auto outer = std::span(rounds).subspan(1);
    const auto gather = [&](Validated& validated, auto part_of) {
        validated.held_out.resize(samples.x.rows(), samples.class_count);
        for (std::size_t fold = 0; fold < splits.size(); ++fold)
            validated.held_out(splits[fold].held_out, Eigen::all) = part_of(outer[fold]).held_out;
        calibrate(validated, samples);
    };
    gather(result.saved, std::mem_fn(&Round::saved));
    std::erase_if(result.routes, [&](const auto& entry) {
        return !std::ranges::all_of(outer,
                                    [&](const Round& round) { return round.routes.contains(entry.first); });
    });
    for (auto& entry : result.routes)
        gather(entry.second,
               [&](const Round& round) -> const Validated& { return round.routes.at(entry.first); });
    result.importance = Row::Zero(outer.front().importance.size());
    for (const Round& round : outer) result.importance += round.importance;
    if (!samples.regression() && job.recipe.permutations > 0)
        result.permuted = permutation_test(result.saved, job.recipe, samples);
    return result;
}

}  // namespace albedo::train
