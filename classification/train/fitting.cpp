#include "train/fitting.hpp"

#include <algorithm>
#include <numeric>

#include "core/fail.hpp"
#include "train/algebra.hpp"

namespace albedo::train {
namespace {

template <class Value>
std::vector<Value> picked(const std::vector<Value>& values, const Indices& places) {
    std::vector<Value> result;
    for (const int place : places)
        if (place < std::ssize(values)) result.push_back(values[place]);
    return result;
}

Transformation beside_features(const Step& step, const Samples& samples) {
    const Index points = std::ssize(samples.axis);
    Transformation done =
        kind_of(step).transform(step, samples.with(samples.x.leftCols(points), samples.axis));
    std::vector<Graph> branches;
    branches.push_back(selection(counting(points)) | std::move(done.graph));
    branches.push_back(selection(counting(samples.feature_count(), points)));
    done.graph = side_by_side(std::move(branches));
    return done;
}

/// Keeps the one model that it is given.
class Keeper final : public Bench {
public:
    Graph graph;

private:
    void share(Graph beginning) override { graph = std::move(beginning); }
    void pass_over(std::size_t /*step*/, std::size_t /*judged*/) override {}
    double take(std::size_t /*step*/, Graph model) override {
        graph = std::move(graph) | std::move(model);
        return 0;
    }
};

}  // namespace

std::string objection(const Step& step, const Samples& samples) {
    const Kind& kind = kind_of(step);
    const std::string reason = kind.is(for_classes) && samples.regression()
                                   ? "it needs classes; for a value, use pls"
                               : kind.objection ? kind.objection(step, samples)
                                                : "";
    return reason.empty() ? "" : fmt::format("{} cannot be used: {}", step.use, reason);
}

Transformed transform(const Step& step, const Samples& samples) {
    const Kind& kind = kind_of(step);
    Transformation done = kind.is(spectral) && samples.feature_count() > 0 ? beside_features(step, samples)
                                                                           : kind.transform(step, samples);
    if (!done.columns.empty()) {
        done.graph = selection(done.columns);
        done.axis = Axis{samples.axis.unit, picked(samples.axis.values, done.columns)};
    }
    Samples output = samples.with(
        done.out_of_fold ? std::move(*done.out_of_fold) : applied(done.graph, samples.x), done.axis);
    if (!done.outliers.empty()) {
        Indices kept;
        std::ranges::set_difference(counting(samples.x.rows()), done.outliers, std::back_inserter(kept));
        output = output.select(kept);
    }
    return {std::move(done), std::move(output)};
}

void Bench::classify(std::span<const Step> steps, const Samples& samples) {
    const auto fit_to = kind_of(steps.front()).classify;
    Indices present = samples.classes;
    std::ranges::sort(present);
    present.erase(std::unique(present.begin(), present.end()), present.end());
    widening_.clear();
    if (std::ssize(present) == samples.class_count) return fit_to(steps, samples, *this);

    const Index columns = present.size() == 1 ? samples.x.cols() : std::ssize(present);
    Matrix weights = Matrix::Zero(samples.class_count, columns);
    Row bias = Row::Constant(samples.class_count, -1e30);
    for (Index index = 0; const int each : present) {
        weights(each, index++) = present.size() == 1 ? 0 : 1;
        bias(each) = 0;
    }
    widening_ = affine(weights, bias);
    if (present.size() == 1) {
        share(Graph());
        for (std::size_t index = 0; index < steps.size(); ++index) judge(index, Graph());
        return;
    }
    Samples fewer = samples;
    fewer.class_count = static_cast<int>(present.size());
    for (int& each : fewer.classes)
        each = static_cast<int>(std::ranges::lower_bound(present, each) - present.begin());
    fit_to(steps, fewer, *this);
}

Fitting::Fitting(const Samples& samples)
    : samples_(std::shared_ptr<void>(), &samples), rows_(counting(samples.x.rows())) {
    fitted_.inputs = counting(samples.x.cols());
    fitted_.mixed_units = samples.feature_count() > 0;
}

Fitting& Fitting::add(std::span<const Step> steps) {
    for (const Step& step : steps) {
        if (const std::string reason = objection(step, samples()); !reason.empty())
            fail(ErrorCode::training, "{}", reason);
        fitted_.steps.push_back(step);
        kind_of(step).classify ? add_model(step) : add_preprocessing(step);
    }
    return *this;
}

void Fitting::add_model(const Step& step) {
    Keeper keeper;
    keeper.classify({&step, 1}, samples());
    fitted_.prepared = fitted_.graph.size();
    fitted_.graph = std::move(fitted_.graph) | std::move(keeper.graph);
}

void Fitting::add_preprocessing(const Step& step) {
    auto [done, output] = transform(step, samples());
    Graph& graph = fitted_.graph;
    // A column that is only scaled before it is dropped need not be measured.
    if (!done.columns.empty() &&
        std::ranges::all_of(graph, [](const Node& node) { return node.operation.AsScale(); })) {
        fitted_.inputs = picked(fitted_.inputs, done.columns);
        for (Node& node : graph) {
            schema::ScaleT& scale = *node.operation.AsScale();
            scale.centre = picked(scale.centre, done.columns);
            scale.factor = picked(scale.factor, done.columns);
            node.size = static_cast<std::uint32_t>(done.columns.size());
        }
    } else {
        graph = std::move(graph) | std::move(done.graph);
    }
    for (const int row : picked(rows_, done.outliers)) fitted_.outliers.push_back(row);
    std::erase_if(rows_, [&](int row) { return std::ranges::contains(fitted_.outliers, row); });
    if (step.members)
        fitted_.steps.back().members =
            std::make_shared<const std::vector<Recipe>>(std::move(done.tuned_members));
    mixed_ = mixed_ || kind_of(step).is(mixing);
    if (!mixed_) {
        fitted_.measured = graph.size();
        fitted_.mixed_units = output.feature_count() > 0;
    }
    samples_ = std::make_shared<const Samples>(std::move(output));
}

Fitted fit(std::span<const Step> steps, const Samples& samples) {
    return Fitting(samples).add(steps).take();
}

double loss(const Matrix& scores, const Samples& samples) {
    if (samples.regression()) return (scores - samples.targets()).squaredNorm();
    const Indices best = winners(scores);
    return std::inner_product(best.begin(), best.end(), samples.classes.begin(), 0.0, std::plus(),
                              std::not_equal_to());
}

}  // namespace albedo::train
