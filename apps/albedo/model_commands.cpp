#include <cmath>
#include <map>

#include <fmt/format.h>

#include "command_line.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

albedo::Table read_inputs(const Arguments& arguments, const std::vector<std::string>& paths) {
    const albedo::Quantity quantity = albedo::quantity_named(arguments.quantity);
    albedo::Table all;
    for (const std::string& path : paths) {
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
    Result result{{{"cv_accuracy", model.cv_accuracy}, {"classes", model.classes}},
                  fmt::format("{} classes; {} right in cross-validation on {} rows.", model.classes.size(),
                              percent(model.cv_accuracy), model.training_rows)};
    if (model.test_rows == 0) return result;
    result.json.update({{"test_accuracy", model.test_accuracy},
                        {"test_correct", model.test_correct},
                        {"test_rows", model.test_rows}});
    result.text += fmt::format("\n{} of {} test rows right ({}).", model.test_correct, model.test_rows,
                               percent(model.test_accuracy));
    return result;
}

Result evaluate_values(const albedo::Model& model, const albedo::Table& input, const Arguments& arguments) {
    const albedo::ValueErrors errors =
        model.evaluate_values(input, arguments.train.value, {arguments.resample});
    say_notes(errors.warnings);
    return {
        {{"rmsep", errors.rmsep},
         {"bias", errors.bias},
         {"unknown_share", errors.unknown_share},
         {"invalid", errors.invalid},
         {"rows", errors.rows},
         {"warnings", errors.warnings}},
        fmt::format("On {} rows the RMS error is {:.4g}, and the bias {:+.4g}; {} unknown, {} invalid.",
                    errors.rows, errors.rmsep, errors.bias, percent(errors.unknown_share), errors.invalid)};
}

Result choose_samples(const albedo::Table& table, std::size_t count) {
    std::vector<std::size_t> rows = albedo::choose_transfer_samples(table, count);
    const albedo::Table chosen = table.select(rows);
    for (std::size_t& row : rows) ++row;
    Result result{
        {{"rows", rows}},
        fmt::format("Measure the samples of these data rows on both instruments: {}", fmt::join(rows, ", "))};
    if (!chosen.has_column("id")) return result;
    result.json["ids"] = chosen.column("id").cells;
    result.text += fmt::format("\nTheir ids: {}", fmt::join(chosen.column("id").cells, ", "));
    return result;
}

/// One of the two is needed.
void target_options(CommandLine& line, CLI::App& to) {
    CLI::Option_group& group = *to.add_option_group("What is predicted");
    group.add_option("--label", line.with.train.label, "The column of classes");
    group.add_option("--value", line.with.train.value, "The column of numbers, for a regression");
    group.require_option(1);
}

}  // namespace

LabelCounts& LabelCounts::add(const std::vector<std::string>& labels) {
    for (const std::string& label : labels)
        if (!label.empty()) ++counts[label];
    return *this;
}

void LabelCounts::report(Result& result) const {
    result.json["labels"] = counts;
    for (const auto& [label, count] : counts) result.text += fmt::format("\n{:>8} {}", count, label);
}

Result describe_model(const albedo::ModelInfo& model) {
    Result result = model.classes.empty() ? describe_regression(model) : describe_classifier(model);
    result.json.update({{"training_rows", model.training_rows},
                        {"features", model.features},
                        {"recipe", model.recipe},
                        {"notes", model.notes}});
    result.text = model.recipe + '\n' + result.text;
    say_notes(model.notes);
    return result;
}

Result train(const Arguments& arguments) {
    albedo::check_output(arguments.out, arguments.force);
    albedo::TrainOptions options = arguments.train;
    options.progress = progress_bar("Training");
    const auto model = albedo::Model::train(read_inputs(arguments, arguments.inputs), options);
    model.save(arguments.out, arguments.force);
    return describe_model(model.info());
}

Result predict(const Arguments& arguments) {
    albedo::check_output(arguments.out, arguments.force);
    const auto model = albedo::Model::load(arguments.model);
    const albedo::Table input = read_inputs(arguments, arguments.inputs);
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
    const albedo::Table input = read_inputs(arguments, arguments.inputs);
    say_notes(input.notes);
    if (!arguments.train.value.empty()) return evaluate_values(model, input, arguments);
    const albedo::Evaluation figures = model.evaluate(input, arguments.train.label, {arguments.resample});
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

Result transfer(const Arguments& arguments) {
    const albedo::Table own = read_inputs(arguments, {arguments.input});
    say_notes(own.notes);
    if (arguments.count) return choose_samples(own, *arguments.count);
    if (arguments.model.empty() || arguments.other.empty() || arguments.out.empty())
        throw albedo::Error(albedo::ErrorCode::usage,
                            "give a model, --to and --out, or else --choose; see --help");
    albedo::check_output(arguments.out, arguments.force);
    const albedo::Table other = read_inputs(arguments, {arguments.other});
    const albedo::Transfer done = albedo::Model::load(arguments.model)
                                      .transfer(own, other, {arguments.transfer.method, arguments.resample});
    say_notes(other.notes);
    say_notes(done.warnings);
    done.model.save(arguments.out, arguments.force);
    return {{{"method", done.method},
             {"samples", done.samples},
             {"rms_before", done.rms_before},
             {"rms_after", done.rms_after}},
            fmt::format("Wrote {}, by {} from {} samples. The spectra differed by {:.3g} RMS, and held-out "
                        "ones now do by {:.3g}.",
                        arguments.out, done.method, done.samples, done.rms_before, done.rms_after)};
}

void declare_model_commands(CommandLine& line) {
    CLI::App& fit = line.command("train", train, "Build a model");
    fit.add_option("input", line.with.inputs, "Tables or runs")->required();
    target_options(line, fit);
    line.output(fit, "The model file");
    fit.add_option("--recipe", line.with.train.recipe, "auto, lda, pls-da, pls or a TOML file")
        ->capture_default_str();
    fit.add_option("--group", line.with.train.group, "Rows that share a value in this column stay together");
    fit.add_option("--ignore", line.with.train.ignore, "A column that is no feature")
        ->allow_extra_args(false);
    fit.add_option("--test", line.with.train.test, "Keep rows out to test on: every:3 or random:0.3");
    line.quantity(fit);

    CLI::App& apply = line.command("predict", predict, "Classify the rows of a table or a run");
    CLI::App& judge = line.command("evaluate", evaluate, "Judge a model on labelled rows");
    for (CLI::App* each : {&apply, &judge}) {
        each->add_option("model", line.with.model)->required();
        each->add_option("input", line.with.inputs, "Tables or runs")->required();
        line.resample(*each);
        line.quantity(*each);
    }
    line.output(apply, "A .csv or .h5 file");
    target_options(line, judge);

    CLI::App& carry = line.command("transfer", transfer, "Make a model serve another instrument");
    carry.add_option("model", line.with.model);
    carry.add_option("--from", line.with.input, "A few samples, as the model's own instrument measured them")
        ->required();
    carry.add_option("--to", line.with.other, "The same samples on the other instrument");
    carry.add_option("--out", line.with.out, "The model for that instrument");
    carry.add_flag("--force", line.with.force, "Overwrite it if it exists");
    carry.add_option("--method", line.with.transfer.method, "auto, offset or pds")->capture_default_str();
    carry.add_option("--choose", line.with.count, "Only say which so many of those samples to measure")
        ->check(CLI::PositiveNumber)
        ->excludes("--to");
    line.resample(carry);
    line.quantity(carry);
}

}  // namespace cli
