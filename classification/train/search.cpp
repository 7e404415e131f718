#include "train/search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "train/algebra.hpp"
#include "train/confidence.hpp"
#include "train/splits.hpp"

namespace albedo::train {
namespace {

using Trials = std::vector<Trial*>;

/// One number needs few rows.
constexpr std::size_t calibrating_folds = 3;

const Step& step_at(const Trial* trial, std::size_t depth) {
    return (*trial->steps)[depth];
}

/// Trials that can share their next step: one preprocessing step, or models of one kind.
std::vector<Trials> alike_at(const Trials& trials, std::size_t depth) {
    std::vector<Trials> groups;
    for (Trial* trial : trials) {
        const Step& step = step_at(trial, depth);
        const bool is_model = depth + 1 == trial->steps->size();
        const auto group = std::ranges::find_if(groups, [&](const Trials& others) {
            const Step& other = step_at(others.front(), depth);
            return is_model ? other.use == step.use : other == step;
        });
        (group == groups.end() ? groups.emplace_back() : *group).push_back(trial);
    }
    return groups;
}

bool suits(const Step& step, const Samples& samples, std::string& first_objection) {
    const std::string reason = objection(step, samples);
    if (first_objection.empty()) first_objection = reason;
    return reason.empty();
}

struct Loss {
    double amount = 0;
    bool borrowed = false;
};

using Losses = std::map<Trial*, Loss>;

/// Tries pipelines on one fold. Those that begin alike share that work.
class FoldSearch final : public Bench {
public:
    FoldSearch(const Trials& trials, std::size_t depth, const Samples& training, const Samples& held_out)
        : held_out_(held_out) {
        descend(trials, depth, training, held_out.x);
    }

    Losses losses;
    std::string first_objection;

private:
    void descend(const Trials& trials, std::size_t depth, const Samples& training, const Matrix& held_out) {
        for (const Trials& group : alike_at(trials, depth)) {
            const Step& step = step_at(group.front(), depth);
            if (kind_of(step).classify) {
                try_models(group, depth, training, held_out);
            } else if (suits(step, training, first_objection)) {
                const auto [done, output] = transform(step, training);
                descend(group, depth + 1, output, applied(done.graph, held_out));
            }
        }
    }

    void try_models(const Trials& group, std::size_t depth, const Samples& training, const Matrix& held_out) {
        Pipeline steps;
        models_.clear();
        for (Trial* trial : group)
            if (suits(step_at(trial, depth), training, first_objection))
                steps.push_back(step_at(models_.emplace_back(trial), depth));
        input_ = &held_out;
        shared_.reset();
        if (!steps.empty()) classify(steps, training);
    }

    void share(Graph beginning) override { shared_ = applied(beginning, *input_); }

    double take(std::size_t step, Graph model) override {
        const Matrix scores = applied(model, shared_ ? *shared_ : *input_);
        return losses[models_[step]].amount = scores.allFinite() ? loss(scores, held_out_) : HUGE_VAL;
    }

    /// It loses a tie with the one that was fitted.
    void pass_over(std::size_t step, std::size_t judged) override {
        losses[models_[step]] = Loss{losses.at(models_[judged]).amount + 1e-6, true};
    }

    const Samples& held_out_;
    Trials models_;
    const Matrix* input_ = nullptr;
    std::optional<Matrix> shared_;
};

}  // namespace

Search::Search(const Recipe& recipe, const Samples& samples, Tick tick)
    : recipe_(recipe), samples_(samples), tick_(std::move(tick)) {
    for (std::size_t route = 0; route < recipe.routes.size(); ++route)
        if (recipe.routes[route].kept || recipe.compare)
            for (const Pipeline& steps : recipe.routes[route].pipelines) trials_.push_back({route, &steps});
    const auto start = std::make_shared<const Fitting>(samples);
    if (trials_.size() == 1) {
        const Pipeline& steps = *trials_.front().steps;
        trials_.front().start =
            std::make_shared<const Fitting>(Fitting(*start).add(std::span(steps).first(costly_steps(steps))));
        trials_.front().folds = 1;
        return;
    }
    Trials all;
    for (Trial& trial : trials_) all.push_back(&trial);
    explore(all, start);
    if (samples.classes.size() > 2 * recipe.search_rows && !recipe.compare) hold_final();
}

void Search::explore(const Trials& trials, const std::shared_ptr<const Fitting>& start) {
    const std::size_t depth = start->fitted().steps.size();
    Trials ready;
    Trials waiting;
    for (Trial* trial : trials) (costly_steps(*trial->steps) <= depth ? ready : waiting).push_back(trial);
    for (Trial* trial : ready) trial->start = start;
    if (!ready.empty())
        judge(ready, depth, start->samples().select(thinned(start->samples(), recipe_.search_rows)),
              recipe_.folds, 1 / static_cast<double>(trials_.size()));
    for (const Trials& group : alike_at(waiting, depth))
        if (const Step& step = step_at(group.front(), depth); suits(step, start->samples(), first_objection_))
            explore(group, std::make_shared<const Fitting>(Fitting(*start).add({&step, 1})));
}

void Search::judge(const Trials& trials, std::size_t depth, Samples samples, std::size_t fold_count,
                   double share) {
    Trials folded;
    for (const Trials& group : alike_at(trials, depth)) {
        const Step& step = step_at(group.front(), depth);
        if (kind_of(step).is(pairwise)) samples.share_distances();
        if (!kind_of(step).is(fixed))
            folded.insert(folded.end(), group.begin(), group.end());
        else if (suits(step, samples, first_objection_))
            judge(group, depth + 1, transform(step, samples).output, fold_count, share);
    }
    if (folded.empty()) return;

    const std::vector<Split> splits = folds(samples, fold_count);
    std::vector<std::pair<Losses, std::string>> results(splits.size());
    parallel_for(splits.size(), [&](std::size_t fold) {
        FoldSearch search(folded, depth, samples.select(splits[fold].training),
                          samples.select(splits[fold].held_out));
        results[fold] = std::pair(std::move(search.losses), search.first_objection);
        if (tick_) tick_(share * static_cast<double>(folded.size()) / static_cast<double>(splits.size()));
    });
    std::map<Trial*, std::size_t> judged_rows;
    for (const auto& [split, result] : std::views::zip(splits, results)) {
        const auto& [losses, reason] = result;
        if (first_objection_.empty()) first_objection_ = reason;
        for (const auto& [trial, lost] : losses) {
            trial->loss += lost.amount;
            trial->passed_over |= lost.borrowed;
            ++trial->folds;
            judged_rows[trial] += split.held_out.size();
        }
    }
    for (const auto& [trial, rows] : judged_rows) trial->loss /= static_cast<double>(rows);
}

/// Few rows favour simple models, so the best few are judged again on more.
void Search::hold_final() {
    constexpr std::size_t finalists = 4;
    constexpr std::size_t final_folds = 3;
    Trials ranked;
    for (Trial& trial : trials_)
        if (trial.folds > 0) ranked.push_back(&trial);
    std::ranges::stable_sort(ranked, {}, &Trial::rank);
    ranked.resize(std::min(finalists, ranked.size()));
    for (Trial* trial : ranked) {
        *trial = {trial->route, trial->steps, 0, 0, true, false, trial->start};
        const Samples& samples = trial->start->samples();
        judge({trial}, trial->start->fitted().steps.size(),
              samples.select(thinned(samples, 5 * recipe_.search_rows)), final_folds, 0);
    }
}

const Trial* Search::best(std::optional<std::size_t> route) const {
    const Trial* found = nullptr;
    for (const Trial& trial : trials_)
        if (trial.folds > 0 && (route ? trial.route == *route : recipe_.routes[trial.route].kept) &&
            (!found || trial.rank() < found->rank()))
            found = &trial;
    return found;
}

const Trial& Search::winner() const {
    const Trial* found = best(std::nullopt);
    if (!found) fail(ErrorCode::training, "{}", first_objection_);
    return *found;
}

Learnt Search::learn(const Trial& trial) const {
    const auto rest = std::span(*trial.steps).subspan(trial.start->fitted().steps.size());
    Learnt learnt{trial.route, Fitting(*trial.start).add(rest).take(),
                  samples_.regression() ? 0 : samples_.class_count};
    if (samples_.regression()) return learnt;

    const Samples& all = trial.start->samples();
    const Samples samples = all.select(thinned(all, recipe_.search_rows));
    std::vector<Split> splits = folds(samples, recipe_.folds);
    splits.resize(std::min(splits.size(), calibrating_folds));
    Matrix scores(samples.x.rows(), samples.class_count);
    parallel_for(splits.size(), [&](std::size_t fold) {
        const Indices& rows = splits[fold].held_out;
        scores(rows, Eigen::all) =
            applied(fit(rest, samples.select(splits[fold].training)).whole(), rows_of(samples.x, rows));
    });
    Indices rows;
    for (const Split& split : splits) rows.insert(rows.end(), split.held_out.begin(), split.held_out.end());
    learnt.gain = fit_gain(rows_of(scores, rows), samples.select(rows).classes);
    return learnt;
}

bool has_choices(const Recipe& recipe) {
    return recipe.routes.size() > 1 || recipe.routes.front().pipelines.size() > 1;
}

std::size_t costly_steps(const Pipeline& steps) {
    return steps.rend() - std::find_if(steps.rbegin(), steps.rend(),
                                       [](const Step& step) { return kind_of(step).is(costly); });
}

}  // namespace albedo::train
