#include "train/search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "core/fail.hpp"
#include "core/parallel.hpp"

namespace albedo::train {
namespace {

std::string objection(const Step& step, const Samples& samples) {
    const Kind& kind = kind_named(step.use);
    const std::string reason = kind.objection ? kind.objection(step, samples) : "";
    return reason.empty() ? "" : fmt::format("{} cannot be used: {}", step.use, reason);
}

/// Tries every pipeline of a recipe on one fold. Those that begin alike share that work.
class FoldSearch {
public:
    FoldSearch(const Recipe& recipe, const Samples& training, const Samples& held_out)
        : recipe_(recipe), held_out_(held_out) {
        descend(training, held_out.x);
    }

    /// By the index of the choice in each place.
    std::map<std::vector<std::size_t>, double> losses;
    std::string first_objection;

private:
    bool suits(const Step& step, const Samples& training) {
        const std::string reason = objection(step, training);
        if (first_objection.empty()) first_objection = reason;
        return reason.empty();
    }

    void descend(const Samples& training, const Matrix& held_out) {
        const Choices& choices = recipe_.places[path_.size()];
        if (path_.size() + 1 == recipe_.places.size()) return classify(choices, training, held_out);
        for (std::size_t index = 0; index < choices.size(); ++index) {
            if (!suits(choices[index], training)) continue;
            const auto [node, axis] = kind_named(choices[index].use).transform(choices[index], training);
            path_.push_back(index);
            if (node)
                descend(
                    {apply(*node, training.x), axis, training.classes, training.class_count, training.values},
                    apply(*node, held_out));
            else
                descend(training, held_out);
            path_.pop_back();
        }
    }

    void classify(const Choices& choices, const Samples& training, const Matrix& held_out) {
        std::map<std::string, std::pair<Choices, std::vector<std::size_t>>> kinds;
        for (std::size_t index = 0; index < choices.size(); ++index)
            if (suits(choices[index], training)) {
                kinds[choices[index].use].first.push_back(choices[index]);
                kinds[choices[index].use].second.push_back(index);
            }
        for (const auto& [name, kind] : kinds) {
            const std::vector<Node> nodes = kind_named(name).classify(kind.first, training);
            for (std::size_t i = 0; i < nodes.size(); ++i) {
                path_.push_back(kind.second[i]);
                losses[path_] = loss(apply(nodes[i], held_out), held_out_);
                path_.pop_back();
            }
        }
    }

    const Recipe& recipe_;
    const Samples& held_out_;
    std::vector<std::size_t> path_;
};

Pipeline pipeline_at(const Recipe& recipe, const std::vector<std::size_t>& path) {
    Pipeline pipeline;
    for (std::size_t place = 0; place < path.size(); ++place)
        pipeline.push_back(recipe.places[place][path[place]]);
    return pipeline;
}

}  // namespace

Matrix Fitted::preprocess(Matrix rows) const {
    for (const Node& node : preprocessing) rows = apply(node, rows);
    return rows;
}

Fitted fit(const Pipeline& pipeline, Samples samples) {
    Fitted fitted;
    for (const Step& step : pipeline) {
        if (const std::string reason = objection(step, samples); !reason.empty())
            fail(ErrorCode::training, "{}", reason);
        const Kind& kind = kind_named(step.use);
        if (kind.classify) {
            fitted.classifier = std::move(kind.classify({&step, 1}, samples).front());
        } else if (auto [node, axis] = kind.transform(step, samples); node) {
            samples.x = apply(*node, samples.x);
            samples.axis = std::move(axis);
            fitted.preprocessing.push_back(std::move(*node));
        }
    }
    return fitted;
}

bool has_choices(const Recipe& recipe) {
    return std::ranges::any_of(recipe.places, [](const Choices& choices) { return choices.size() > 1; });
}

Pipeline choose(const Recipe& recipe, const Grouped& data, const std::function<void()>& fold_done) {
    if (!has_choices(recipe)) return pipeline_at(recipe, std::vector<std::size_t>(recipe.places.size()));
    const std::vector<Split> splits = folds(data, recipe.folds);
    std::vector<std::map<std::vector<std::size_t>, double>> results(splits.size());
    parallel_for(splits.size(), [&](std::size_t fold) {
        FoldSearch search(recipe, data.select(splits[fold].training).samples,
                          data.select(splits[fold].held_out).samples);
        if (search.losses.empty()) fail(ErrorCode::training, "{}", search.first_objection);
        results[fold] = std::move(search.losses);
        fold_done();
    });

    // A pipeline that some fold could not fit comes after those that all could.
    std::map<std::vector<std::size_t>, std::pair<int, double>> totals;
    for (const auto& result : results)
        for (const auto& [path, lost] : result) {
            --totals[path].first;
            totals[path].second += std::isnan(lost) ? HUGE_VAL : lost;
        }
    return pipeline_at(
        recipe, std::ranges::min_element(totals, {}, [](const auto& entry) { return entry.second; })->first);
}

double loss(const Matrix& scores, const Samples& samples) {
    if (!samples.values.empty())
        return (scores.col(0) - Eigen::VectorXd::Map(samples.values.data(), scores.rows())).squaredNorm();
    const std::vector<int> best = winners(scores);
    return std::inner_product(best.begin(), best.end(), samples.classes.begin(), 0.0, std::plus(),
                              std::not_equal_to());
}

}  // namespace albedo::train
