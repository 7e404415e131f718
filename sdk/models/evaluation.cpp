#include <algorithm>
#include <set>

#include "albedo/model.hpp"
#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"

namespace albedo {
namespace {

double share(std::size_t part, std::size_t whole) {
    return whole == 0 ? not_a_number : static_cast<double>(part) / static_cast<double>(whole);
}

void work_out_figures(Evaluation& result) {
    std::size_t correct = 0;
    double by_chance = 0;
    for (std::size_t index = 0; index < result.classes.size(); ++index) {
        ClassFigures& figures = result.classes[index];
        const std::size_t right = figures.taken_for[index];
        std::size_t claimed = 0;
        for (const ClassFigures& other : result.classes) claimed += other.taken_for[index];
        const std::size_t others = result.rows - figures.rows;
        figures.precision = share(right, claimed);
        figures.sensitivity = share(right, figures.rows);
        figures.specificity = share(others - (claimed - right), others);
        figures.f1 = share(2 * right, claimed + figures.rows);
        correct += right;
        by_chance += share(claimed, result.rows) * share(figures.rows, result.rows);
    }
    result.accuracy = share(correct, result.rows);
    result.kappa = by_chance == 1 ? not_a_number : (result.accuracy - by_chance) / (1 - by_chance);
}

}  // namespace

Evaluation Model::evaluate(const Table& table, const std::string& label,
                           const PredictOptions& options) const {
    if (info().classes.empty())
        fail(ErrorCode::usage, "the model predicts {}, and no class; judge it with --value", info().value);
    const std::vector<std::string>& truth = table.column(label).cells;
    const Predictions predictions = predict(table, options);
    Evaluation result{.warnings = predictions.warnings};

    std::set<std::string> foreign(truth.begin(), truth.end());
    std::vector<std::string> names = info().classes;
    for (const std::string& name : names) foreign.erase(name);
    if (foreign.erase("") > 0)
        result.warnings.push_back(
            fmt::format("Left out {} rows with no label.", std::ranges::count(truth, "")));
    if (!foreign.empty())
        result.warnings.push_back("The model has no class for: " + join({foreign.begin(), foreign.end()}) +
                                  ".");
    names.insert(names.end(), foreign.begin(), foreign.end());
    for (const std::string& name : names)
        result.classes.push_back({.name = name, .taken_for = std::vector<std::size_t>(names.size())});

    const auto index_of = [&](const std::string& name) {
        return std::ranges::find(names, name) - names.begin();
    };
    std::size_t unknown = 0;
    std::size_t invalid = 0;
    for (std::size_t row = 0; row < truth.size(); ++row) {
        if (truth[row].empty()) continue;
        const Prediction& prediction = predictions.rows[row];
        ClassFigures& figures = result.classes[index_of(truth[row])];
        ++result.rows;
        ++figures.rows;
        ++(prediction.best.empty() ? invalid : figures.taken_for[index_of(prediction.best)]);
        unknown += prediction.label == "unknown" ? 1 : 0;
    }
    if (result.rows == 0) fail(ErrorCode::mismatch, "no row has a label in column '{}'", label);
    result.unknown_share = share(unknown, result.rows);
    result.invalid_share = share(invalid, result.rows);
    work_out_figures(result);
    return result;
}

ValueErrors Model::evaluate_values(const Table& table, const std::string& column,
                                   const PredictOptions& options) const {
    if (!info().classes.empty()) fail(ErrorCode::usage, "the model predicts classes; judge it with --label");
    const std::vector<std::string>& truth = table.column(column).cells;
    const Predictions predictions = predict(table, options);
    ValueErrors result{.warnings = predictions.warnings};
    std::vector<double> errors;
    std::size_t unknown = 0;
    for (std::size_t row = 0; row < truth.size(); ++row) {
        if (truth[row].empty()) continue;
        const double known = parse_number(truth[row]).value_or(not_a_number);
        if (!std::isfinite(known))
            fail(ErrorCode::format, "data row {} has '{}' in column '{}', and no number", row + 1, truth[row],
                 column);
        const Prediction& prediction = predictions.rows[row];
        if (prediction.label != "invalid") errors.push_back(prediction.value - known);
        unknown += prediction.label == "unknown" ? 1 : 0;
        ++result.rows;
    }
    if (errors.empty()) fail(ErrorCode::mismatch, "no valid row has a value in column '{}'", column);
    result.invalid = result.rows - errors.size();
    result.bias = mean(errors);
    for (double& error : errors) error *= error;
    result.rmsep = std::sqrt(mean(errors));
    result.unknown_share = share(unknown, result.rows);
    return result;
}

}  // namespace albedo
