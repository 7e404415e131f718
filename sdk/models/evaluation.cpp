#include <algorithm>
#include <set>

#include "albedo/model.hpp"
#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "train/metrics.hpp"

namespace albedo {

Evaluation Model::evaluate(const Table& table, const std::string& label,
                           const PredictOptions& options) const {
    if (info().classes.empty())
        fail(ErrorCode::usage, "the model predicts {}, and no class; judge it with --value", info().value);
    const std::vector<std::string>& truth = table.column(label).cells;
    const Predictions predictions = predict(table, options);
    std::vector<std::string> warnings = predictions.warnings;

    std::set<std::string> foreign(truth.begin(), truth.end());
    std::vector<std::string> names = info().classes;
    for (const std::string& name : names) foreign.erase(name);
    if (foreign.erase("") > 0)
        warnings.push_back(fmt::format("Left out {} rows with no label.", std::ranges::count(truth, "")));
    if (!foreign.empty())
        warnings.push_back("The model has no class for: " + join({foreign.begin(), foreign.end()}) + ".");
    names.insert(names.end(), foreign.begin(), foreign.end());

    const auto index_of = [&](const std::string& name) {
        return static_cast<int>(std::ranges::find(names, name) - names.begin());
    };
    std::vector<train::Answer> answers;
    for (std::size_t row = 0; row < truth.size(); ++row)
        if (const Prediction& each = predictions.rows[row]; !truth[row].empty())
            answers.push_back({index_of(truth[row]), each.best.empty() ? -1 : index_of(each.best),
                               each.label == "unknown", each.probabilities});
    if (answers.empty()) fail(ErrorCode::mismatch, "no row has a label in column '{}'", label);
    Evaluation result = train::assess(names, answers);
    result.warnings = std::move(warnings);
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
    result.unknown_share = static_cast<double>(unknown) / static_cast<double>(result.rows);
    return result;
}

}  // namespace albedo
