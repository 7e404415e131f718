#include <cmath>
#include <map>

#include <fmt/format.h>

#include "commands.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

albedo::Table read_inputs(const Arguments& arguments) {
    const albedo::Quantity quantity = albedo::quantity_named(arguments.quantity);
    albedo::Table all;
    for (const std::string& path : arguments.inputs) {
        const albedo::Table table = albedo::read_table(path);
        try {
            all.append(quantity == albedo::Quantity::unstated ? table : table.as(quantity));
        } catch (const albedo::Error& error) {
            throw albedo::Error(error.code(), path + ": " + error.what());
        }
    }
    return all;
}

std::string percent(double share) {
    return std::isnan(share) ? "-" : fmt::format("{:.1f}%", 100 * share);
}

}  // namespace

LabelCounts& LabelCounts::add(const std::vector<std::string>& labels) {
    for (const std::string& label : labels) ++counts[label];
    return *this;
}

void LabelCounts::report(Result& result) const {
    result.json["labels"] = counts;
    for (const auto& [label, count] : counts) result.text += fmt::format("\n{:>8} {}", count, label);
}

Result describe_model(const albedo::ModelInfo& model) {
    Result result{{{"cv_accuracy", model.cv_accuracy},
                   {"training_rows", model.training_rows},
                   {"classes", model.classes},
                   {"features", model.features},
                   {"recipe", model.recipe},
                   {"notes", model.notes}},
                  fmt::format("{}\n{} classes; {} right in cross-validation on {} rows.", model.recipe,
                              model.classes.size(), percent(model.cv_accuracy), model.training_rows)};
    if (model.test_rows > 0) {
        result.json.update({{"test_accuracy", model.test_accuracy},
                            {"test_correct", model.test_correct},
                            {"test_rows", model.test_rows}});
        result.text += fmt::format("\n{} of {} test rows right ({}).", model.test_correct, model.test_rows,
                                   percent(model.test_accuracy));
    }
    say_notes(model.notes);
    return result;
}

Result train(const Arguments& arguments) {
    albedo::check_output(arguments.out, arguments.force);
    albedo::TrainOptions options = arguments.train;
    options.progress = progress_bar("Training");
    const auto model = albedo::Model::train(read_inputs(arguments), options);
    model.save(arguments.out, arguments.force);
    return describe_model(model.info());
}

Result predict(const Arguments& arguments) {
    albedo::check_output(arguments.out, arguments.force);
    const auto model = albedo::Model::load(arguments.model);
    const albedo::Table input = read_inputs(arguments);
    const albedo::Predictions predictions = model.predict(input, {arguments.resample});
    const albedo::Table table = predictions.table();
    say_notes(input.notes);
    say_notes(predictions.warnings);
    albedo::write_table(table, arguments.out, arguments.force);
    Result result{{{"rows", table.rows()}, {"warnings", predictions.warnings}},
                  fmt::format("Wrote {} rows to {}.", table.rows(), arguments.out)};
    LabelCounts().add(table.column("label").cells).report(result);
    return result;
}

Result evaluate(const Arguments& arguments) {
    const auto model = albedo::Model::load(arguments.model);
    const albedo::Table input = read_inputs(arguments);
    const albedo::Evaluation figures = model.evaluate(input, arguments.train.label, {arguments.resample});
    say_notes(input.notes);
    say_notes(figures.warnings);
    constexpr auto line = "\n{:>8} {:>10} {:>12} {:>12} {:>7}  {}";
    Result result{{{"accuracy", figures.accuracy},
                   {"kappa", figures.kappa},
                   {"unknown_share", figures.unknown_share},
                   {"invalid_share", figures.invalid_share},
                   {"rows", figures.rows},
                   {"warnings", figures.warnings}},
                  fmt::format("{} of {} rows right; kappa {:.3f}; {} unknown, {} invalid.\n",
                              percent(figures.accuracy), figures.rows, figures.kappa,
                              percent(figures.unknown_share), percent(figures.invalid_share)) +
                      fmt::format(line, "rows", "precision", "sensitivity", "specificity", "F1", "class")};
    for (const albedo::ClassFigures& each : figures.classes) {
        result.json["classes"].push_back({{"name", each.name},
                                          {"rows", each.rows},
                                          {"precision", each.precision},
                                          {"sensitivity", each.sensitivity},
                                          {"specificity", each.specificity},
                                          {"f1", each.f1}});
        result.json["confusion"].push_back(each.taken_for);
        result.text += fmt::format(line, each.rows, percent(each.precision), percent(each.sensitivity),
                                   percent(each.specificity), percent(each.f1), each.name);
    }
    return result;
}

}  // namespace cli
