// Gradient boosting by XGBoost, whose models are copied into operators of the runtime.
#include <map>
#include <string>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <xgboost/c_api.h>

#include "core/fail.hpp"
#include "train/steps.hpp"

namespace albedo::train {
namespace {

using Json = nlohmann::json;
using Handle = std::unique_ptr<void, int (*)(void*)>;

void check(int status) {
    if (status == 0) return;
    const std::string_view message = XGBGetLastError();
    fail(ErrorCode::training, "XGBoost failed: {}", message.substr(0, message.find('\n')));
}

Handle make_data(const Samples& samples) {
    const Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> x = samples.x.cast<float>();
    const std::vector<float> labels(samples.classes.begin(), samples.classes.end());
    DMatrixHandle made = nullptr;
    check(XGDMatrixCreateFromMat(x.data(), x.rows(), x.cols(), NAN, &made));
    Handle data(made, XGDMatrixFree);
    check(XGDMatrixSetFloatInfo(made, "label", labels.data(), labels.size()));
    return data;
}

Json boost(const Step& step, DMatrixHandle data, int classes) {
    const auto text = [&](const char* name) { return fmt::format("{}", step.number(name)); };
    const bool trees = step.word("booster") == "tree";
    std::map<std::string, std::string> settings{
        {"booster", trees ? "gbtree" : "gblinear"}, {"eta", text("eta")}, {"objective", "multi:softprob"},
        {"num_class", std::to_string(classes)},     {"nthread", "1"},     {"verbosity", "0"}};
    if (trees)
        settings.insert({{"tree_method", "exact"}, {"max_depth", text("depth")}});
    else
        settings.emplace("updater", "coord_descent");

    BoosterHandle made = nullptr;
    check(XGBoosterCreate(&data, 1, &made));
    const Handle booster(made, XGBoosterFree);
    for (const auto& [name, value] : settings) check(XGBoosterSetParam(made, name.c_str(), value.c_str()));
    for (int round = 0; round < step.count("rounds"); ++round)
        check(XGBoosterUpdateOneIter(made, round, data));
    bst_ulong size = 0;
    const char* saved = nullptr;
    check(XGBoosterSaveModelToBuffer(made, R"({"format": "json"})", &size, &saved));
    return std::move(Json::parse(saved, saved + size).at("learner").at("gradient_booster").at("model"));
}

Graph trees_of(const Json& model, int classes) {
    schema::TreesT forest;
    for (const Json& tree : model.at("trees")) {
        const std::uint32_t root = forest.roots.emplace_back(static_cast<std::uint32_t>(forest.forks.size()));
        for (std::size_t fork = 0; fork < tree.at("left_children").size(); ++fork) {
            const auto child = [&](const char* side) {
                const int number = tree.at(side).at(fork);
                return number < 0 ? 0 : root + static_cast<std::uint32_t>(number);
            };
            forest.forks.emplace_back(tree.at("split_indices").at(fork), tree.at("split_conditions").at(fork),
                                      child("left_children"), child("right_children"));
        }
    }
    return graph_of(std::move(forest), classes);
}

/// XGBoost keeps a row for each column, and then one for the bias.
Graph line_of(const Json& model, int classes) {
    const std::vector<double> values = model.at("weights");
    const Matrix rows = Matrix::Map(values.data(), std::ssize(values) / classes, classes);
    return affine(rows.topRows(rows.rows() - 1).transpose(), rows.bottomRows(1));
}

void xgboost(std::span<const Step> steps, const Samples& samples, Jury& jury) {
    const Handle data = make_data(samples);
    for (std::size_t index = 0; const Step& step : steps)
        jury.judge(index++, (step.word("booster") == "tree" ? trees_of : line_of)(
                                boost(step, data.get(), samples.class_count), samples.class_count));
}

}  // namespace

Kinds boosting_kinds() {
    return {{"xgboost",
             for_classes,
             {one_of("booster", {"tree", "linear"}),
              {"eta", {0.3}, 1e-6, 1, false},
              {"rounds", {50}, 1, 10'000},
              {"depth", {6}, 1, 20}},
             nullptr,
             nullptr,
             xgboost}};
}

}  // namespace albedo::train
