#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "results/results.hpp"

namespace cli {
namespace {

std::string percent(double share) {
    return std::isnan(share) ? "-" : fmt::format("{:.1f}%", 100 * share);
}

std::string decimal(double value) {
    return std::isnan(value) ? "-" : fmt::format("{:.3f}", value);
}

Result describe_regression(const albedo::ModelInfo& model) {
    Result result{{{"value", model.value}, {"rmsecv", model.rmsecv}},
                  fmt::format("It predicts {}, with an RMS error of {:.4g} in cross-validation on {} rows.",
                              model.value, model.rmsecv, model.training_rows)};
    if (model.test_rows == 0) return result;
    result.json.update({{"rmsep", model.rmsep}, {"test_rows", model.test_rows}});
    result.text += fmt::format("\nOn {} test rows it is {:.4g}.", model.test_rows, model.rmsep);
    return result;
}

Result describe_classifier(const albedo::ModelInfo& model) {
    Result result{
        {{"cv_accuracy", model.cv_accuracy},
         {"cv_strict_accuracy", model.cv_strict_accuracy},
         {"classes", model.classes},
         {"confusion", model.confusion}},
        fmt::format("{} classes; {} right in cross-validation on {} rows, or {} with unknown as wrong.",
                    model.classes.size(), percent(model.cv_accuracy), model.training_rows,
                    percent(model.cv_strict_accuracy))};
    if (!model.permuted.empty()) {
        const double usual = std::reduce(model.permuted.begin(), model.permuted.end()) /
                             static_cast<double>(model.permuted.size());
        result.json["permutation"] = {
            {"rounds", model.permuted.size()}, {"accuracy", usual}, {"p_value", model.p_value}};
        result.text += fmt::format(
            "\nWith shuffled labels, {} on average and {} at best in {} rounds; p = {:.2g}.", percent(usual),
            percent(std::ranges::max(model.permuted)), model.permuted.size(), model.p_value);
    }
    if (model.test_rows == 0) return result;
    result.json.update({{"test_accuracy", model.test_accuracy},
                        {"test_strict_accuracy", model.test_strict_accuracy},
                        {"test_correct", model.test_correct},
                        {"test_rows", model.test_rows}});
    result.text +=
        fmt::format("\n{} of {} test rows right ({}), or {} with unknown as wrong.", model.test_correct,
                    model.test_rows, percent(model.test_accuracy), percent(model.test_strict_accuracy));
    return result;
}

/// Of an evaluation, a summary or a class.
Json rates_of(const auto& figures) {
    return {{"accuracy", figures.accuracy},
            {"precision", figures.precision},
            {"sensitivity", figures.sensitivity},
            {"specificity", figures.specificity},
            {"f1", figures.f1},
            {"auc", figures.auc}};
}

std::string rates_line(const std::vector<std::string>& cells) {
    return fmt::format("{:>10} {:>12} {:>12} {:>7} {:>6}", cells[0], cells[1], cells[2], cells[3], cells[4]);
}

std::string rates_heading() {
    return rates_line({"precision", "sensitivity", "specificity", "F1", "AUC"});
}

std::string rates_text(const auto& figures) {
    return rates_line({percent(figures.precision), percent(figures.sensitivity), percent(figures.specificity),
                       percent(figures.f1), decimal(figures.auc)});
}

/// Adds the table to `json`, and returns it as text.
std::string compare(const albedo::ModelInfo& model, Json& json) {
    const bool regression = model.classes.empty();
    const auto as_json = [&](const albedo::Summary& figures) {
        Json all = regression ? Json{{"rms_error", figures.rms_error}} : rates_of(figures);
        if (!regression) all["kappa"] = figures.kappa;
        return all;
    };
    const auto headline = [&](const albedo::Summary& figures) {
        return regression ? decimal(figures.rms_error) : percent(figures.accuracy);
    };
    std::size_t width = 0;
    for (const albedo::ComparedModel& each : model.compared) width = std::max(width, each.name.size());
    constexpr auto line = "{} {:<{}} {:>8} {:>7} {:>7}{}  {}\n";
    std::string text = fmt::format(line, ' ', "model", width, "training", "CV", "test",
                                   regression ? "" : "  kappa" + rates_heading(), "settings");
    for (const albedo::ComparedModel& each : model.compared) {
        Json& row = json["compared"].emplace_back(Json{{"name", each.name},
                                                       {"settings", each.settings},
                                                       {"saved", each.saved},
                                                       {"training", as_json(each.training)},
                                                       {"cv", as_json(each.cv)}});
        if (model.test_rows > 0) row["test"] = as_json(each.test);
        const albedo::Summary& judged = model.test_rows > 0 ? each.test : each.cv;
        text +=
            fmt::format(line, each.saved ? '*' : ' ', each.name, width, headline(each.training),
                        headline(each.cv), headline(each.test),
                        regression ? "" : fmt::format("{:>7}{}", decimal(judged.kappa), rates_text(judged)),
                        each.settings);
    }
    return text + "* is saved. " +
           (regression            ? "The figures are RMS errors."
            : model.test_rows > 0 ? "From kappa on, of the test rows."
                                  : "From kappa on, in cross-validation.") +
           "\n\n";
}

}  // namespace

Result describe_model(const albedo::ModelInfo& model) {
    constexpr std::size_t most_listed = 24;
    Result result = model.classes.empty() ? describe_regression(model) : describe_classifier(model);
    result.json.update({{"training_rows", model.training_rows},
                        {"axis", model.axis.values},
                        {"features", model.features},
                        {"recipe", model.recipe},
                        {"notes", model.notes}});
    std::vector<std::string> inputs = model.features;
    if (inputs.size() > most_listed) inputs = {fmt::format("{} features", inputs.size())};
    if (model.axis.size() > 0)
        inputs.insert(inputs.begin(), model.axis.size() > most_listed
                                          ? model.axis.describe()
                                          : fmt::format("{:g} {}", fmt::join(model.axis.values, ", "),
                                                        unit_name(model.axis.unit)));
    result.text = fmt::format("{}\n{}It reads {}.\n{}", model.recipe,
                              model.compared.empty() ? "" : compare(model, result.json),
                              fmt::join(inputs, ", "), result.text);
    result.notes = model.notes;
    return result;
}

Result describe_evaluation(const albedo::Evaluation& figures) {
    Result result{
        rates_of(figures),
        fmt::format("{} of {} rows right (95% interval {} to {}), or {} with unknown as wrong.\nKappa {}; {} "
                    "unknown, {} invalid.\n",
                    percent(figures.accuracy), figures.rows, percent(figures.accuracy_low),
                    percent(figures.accuracy_high), percent(figures.strict_accuracy), decimal(figures.kappa),
                    percent(figures.unknown_share), percent(figures.invalid_share))};
    result.notes = figures.warnings;
    result.json.update({{"accuracy_interval", {figures.accuracy_low, figures.accuracy_high}},
                        {"strict_accuracy", figures.strict_accuracy},
                        {"kappa", figures.kappa},
                        {"unknown_share", figures.unknown_share},
                        {"invalid_share", figures.invalid_share},
                        {"rows", figures.rows},
                        {"warnings", figures.warnings}});
    constexpr auto line = "\n{:>8} {}  {}";
    result.text += fmt::format(line, "rows", rates_heading(), "class");
    for (const albedo::ClassFigures& each : figures.classes) {
        result.json["classes"]
            .emplace_back(Json{{"name", each.name}, {"rows", each.rows}})
            .update(rates_of(each));
        result.json["confusion"].push_back(each.taken_for);
        result.text += fmt::format(line, each.rows, rates_text(each), each.name);
    }
    result.text += fmt::format(line, figures.rows, rates_text(figures), "(all)") +
                   "\n\nEach class was taken for these, in the same order:";
    for (const albedo::ClassFigures& each : figures.classes)
        result.text += fmt::format("\n{:>5}  {}", fmt::join(each.taken_for, ""), each.name);
    return result;
}

Result describe_errors(const albedo::ValueErrors& errors) {
    return {
        {{"rmsep", errors.rmsep},
         {"bias", errors.bias},
         {"unknown_share", errors.unknown_share},
         {"invalid", errors.invalid},
         {"rows", errors.rows},
         {"warnings", errors.warnings}},
        fmt::format("On {} rows the RMS error is {:.4g}, and the bias {:+.4g}; {} unknown, {} invalid.",
                    errors.rows, errors.rmsep, errors.bias, percent(errors.unknown_share), errors.invalid),
        true,
        errors.warnings};
}

}  // namespace cli
