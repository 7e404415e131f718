// Steps that have models as their members.
#include <algorithm>

#include "core/parallel.hpp"
#include "train/algebra.hpp"
#include "train/importance.hpp"
#include "train/search.hpp"
#include "train/splits.hpp"

namespace albedo::train {
namespace {

bool is_model(const Recipe& member) {
    return kind_of(member.routes.front().pipelines.front().back()).classify != nullptr;
}

Recipe recipe_of(const Pipeline& pipeline) {
    Recipe recipe;
    recipe.routes.emplace_back().pipelines.push_back(pipeline);
    return recipe;
}

std::string object_to_stacking(const Step& step, const Samples& /*samples*/) {
    const auto sees_classes = [](const Step& each) {
        return kind_of(each).is(costly) || kind_of(each).is(for_classes);
    };
    for (const Recipe& member : *step.members)
        if (!is_model(member) && (has_choices(member) ||
                                  std::ranges::any_of(member.routes.front().pipelines.front(), sees_classes)))
            return "a member that is no model can have neither choices nor a step that learns from the "
                   "classes";
    return "";
}

/// Each row gets the output of members that were tuned and fitted without it. Preprocessing alone has not
/// seen the classes, and is fitted once, since its components could change places between folds.
Transformation stack(const Step& step, const Samples& samples) {
    const std::vector<Recipe>& members = *step.members;
    const std::vector<Split> splits = folds(samples, step.count("folds"));
    std::vector<Graph> graphs(members.size());
    std::vector<Matrix> outputs(members.size());
    Transformation result{.tuned_members = members};
    parallel_for(members.size(), [&](std::size_t index) {
        const Recipe& member = members[index];
        if (!is_model(member)) {
            graphs[index] = fit(member.routes.front().pipelines.front(), samples).whole();
            outputs[index] = applied(graphs[index], samples.x);
            return;
        }
        const Learnt learnt = Search(member, samples).learn();
        graphs[index] = learnt.predictor();
        result.tuned_members[index] = recipe_of(learnt.fitted.steps);
        outputs[index].resize(samples.x.rows(), samples.class_count);
        parallel_for(splits.size(), [&](std::size_t fold) {
            const Samples training = samples.select(splits[fold].training);
            const Indices& rows = splits[fold].held_out;
            outputs[index](rows, Eigen::all) =
                applied(Search(member, training).learn().predictor(), rows_of(samples.x, rows));
        });
    });
    result.graph = side_by_side(std::move(graphs));
    Matrix& all = result.out_of_fold.emplace(samples.x.rows(), result.graph.back().size);
    for (Index first = 0; const Matrix& output : outputs) {
        all.middleCols(first, output.cols()) = output;
        first += output.cols();
    }
    return result;
}

std::string object_to_filtering(const Step& step, const Samples& samples) {
    constexpr Index most_columns = 400;
    if (!std::ranges::all_of(*step.members, is_model)) return "each of its members must end with a model";
    return samples.x.cols() > most_columns ? "it is for a head's bands; for whole spectra use genetic" : "";
}

/// Keeps the columns that are important to each of the best members. A third of the rows ranks the members
/// and the columns, and the rest trains.
Transformation band_filter(const Step& step, const Samples& samples) {
    struct Judged {
        double loss = 0;
        Row importance;
    };
    const std::vector<Recipe>& members = *step.members;
    const Split split = folds(samples, 3).front();
    const Samples training = samples.select(split.training);
    const Samples held_out = samples.select(split.held_out);
    std::vector<Judged> judged(members.size());
    Transformation result{.tuned_members = members};
    parallel_for(members.size(), [&](std::size_t index) {
        const Learnt learnt = Search(members[index], training).learn();
        const Graph graph = learnt.predictor();
        result.tuned_members[index] = recipe_of(learnt.fitted.steps);
        judged[index] = {
            loss(applied(graph, held_out.x), held_out),
            out_of_100(permutation_importance(graph, held_out, windows_of(samples, samples.x.cols())))};
    });
    std::ranges::stable_sort(judged, {}, &Judged::loss);
    Row least = judged.front().importance;
    for (const Judged& each : std::span(judged).first(std::min(step.count("best"), std::ssize(judged))))
        least = least.cwiseMin(each.importance);

    result.columns =
        best_columns(least, std::max((least.array() > step.number("above")).count(), step.count("at_least")));
    return result;
}

}  // namespace

Kinds ensemble_kinds() {
    return {
        {"stack", costly | mixing | ensemble, {{"folds", {3}, 2, 100}}, object_to_stacking, stack},
        {"band-filter",
         costly | ensemble,
         {{"best", {3}, 1, 100}, {"above", {50}, 0, 100, false}, {"at_least", {5}, 1, 1000}},
         object_to_filtering,
         band_filter},
    };
}

}  // namespace albedo::train
