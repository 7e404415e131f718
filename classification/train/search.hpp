// Choosing among a recipe's pipelines by cross-validation. It sees only the samples that it is given.
#pragma once

#include <functional>
#include <optional>
#include <tuple>
#include <vector>

#include "train/fitting.hpp"

namespace albedo::train {

struct Trial {
    std::size_t route = 0;
    const Pipeline* steps = nullptr;
    double loss = 0;           ///< For each held-out row, once the search is over.
    std::size_t folds = 0;     ///< That it could be fitted in.
    bool finalist = false;     ///< It was judged again, on more rows.
    bool passed_over = false;  ///< In some fold it got the loss of a like one, and was not fitted.

    std::shared_ptr<const Fitting> start;  ///< Up to its last costly step.

    /// A finalist comes first, and a pipeline that some fold could not fit after those that all could.
    auto rank() const { return std::tuple(!finalist, -static_cast<int>(folds), loss); }
};

struct Learnt {
    std::size_t route = 0;
    Fitted fitted;
    Index classes = 0;  ///< 0 for a regression.
    double gain = 1;    ///< Of the softmax that makes probabilities of its scores.

    /// From all columns to probabilities, or to the value.
    Graph predictor() const { return classes > 0 ? fitted.whole() | softmax(gain, classes) : fitted.whole(); }
};

class Search {
public:
    /// Told each share of the search that is done, from any thread.
    using Tick = std::function<void(double)>;

    /// Steps that do not suit the data are passed over. Both arguments must outlive the search.
    Search(const Recipe& recipe, const Samples& samples, Tick tick = {});

    /// The least loss on that route or on any that is kept, and the first of those that tie; or nothing.
    const Trial* best(std::optional<std::size_t> route) const;

    /// Throws the first objection if no route that is kept suits the data.
    const Trial& winner() const;

    /// Fits it to all rows.
    Learnt learn(const Trial& trial) const;
    Learnt learn() const { return learn(winner()); }

    const std::vector<Trial>& trials() const { return trials_; }

private:
    using Trials = std::vector<Trial*>;

    void explore(const Trials& trials, const std::shared_ptr<const Fitting>& start);
    void judge(const Trials& trials, std::size_t depth, Samples samples, std::size_t fold_count,
               double share);
    void hold_final();

    const Recipe& recipe_;
    const Samples& samples_;
    Tick tick_;
    std::vector<Trial> trials_;
    std::string first_objection_;
};

/// Whether the recipe leaves anything to choose.
bool has_choices(const Recipe& recipe);

/// How many steps there are up to and with the last costly one.
std::size_t costly_steps(const Pipeline& steps);

}  // namespace albedo::train
