#include <fmt/format.h>

#include "command_line.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

/// Images, and runs whose seeds a network must see, are measured first.
albedo::Table read_inputs(const Arguments& arguments, const std::vector<std::string>& paths,
                          const albedo::Model& model = {}) {
    const bool for_networks =
        model.empty() ? !arguments.images.backbones.empty() : !albedo::backbones_of(model).empty();
    if (std::ranges::any_of(paths, albedo::holds_images) ||
        (for_networks && std::ranges::any_of(paths, albedo::Run::exists)))
        return read_images(arguments, paths, model);
    return albedo::read_tables(
        paths, {.quantity = albedo::quantity_named(arguments.quantity), .resample = arguments.resample});
}

/// What only these commands take.
struct ModelOptions {
    std::string references;
    bool scores = false;
    std::string preprocessed;
};

/// With the column to be predicted, if that is in a second file.
albedo::Table read_known(const Arguments& arguments, const ModelOptions& options,
                         const albedo::Model& model = {}) {
    albedo::Table table = read_inputs(arguments, arguments.inputs, model);
    if (options.references.empty()) return table;
    const albedo::TrainOptions& train = arguments.train;
    return albedo::with_references(std::move(table), albedo::read_table(options.references),
                                   train.value.empty() ? train.label : train.value);
}

void add_scores(albedo::Table& table, const albedo::Predictions& predictions,
                const std::vector<std::string>& classes) {
    for (const auto& [name, member] : {std::pair("probability_of_", &albedo::Prediction::probabilities),
                                       std::pair("score_of_", &albedo::Prediction::scores)})
        for (std::size_t index = 0; index < classes.size(); ++index) {
            albedo::Column& column = table.columns.emplace_back(albedo::Column{name + classes[index]});
            for (const albedo::Prediction& row : predictions.rows)
                column.cells.push_back((row.*member).empty() ? "" : fmt::format("{}", (row.*member)[index]));
        }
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

void target_options(CommandLine& line, CLI::App& to) {
    CLI::Option_group& group = *to.add_option_group("What is predicted");
    group.add_option("--label", line.with.train.label, "The column of classes; by default label");
    group.add_option("--value", line.with.train.value, "The column of numbers, for a regression");
    group.require_option(0, 1);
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

Result train(Arguments arguments, const ModelOptions& own) {
    albedo::check_output(arguments.out, arguments.force);
    if (std::ranges::any_of(arguments.inputs, albedo::holds_images)) {
        if (arguments.train.features.empty()) arguments.train.features = "all";
        if (arguments.train.recipe == "chickpea" && arguments.images.backbones.empty())
            arguments.images.backbones = {"resnet50", "efficientnet_b0", "densenet201"};
    }
    albedo::TrainOptions options = arguments.train;
    options.report = arguments.report;
    options.overwrite = arguments.force;
    options.progress = progress_bar("Training");
    const auto model = albedo::Model::train(read_known(arguments, own), options);
    model.save(arguments.out, arguments.force);
    return describe_model(model.info());
}

Result predict(const Arguments& arguments, const ModelOptions& own) {
    albedo::check_output(arguments.out, arguments.force);
    const auto model = albedo::Model::load(arguments.model);
    const albedo::Table input = read_inputs(arguments, arguments.inputs, model);
    const albedo::Predictions predictions = model.predict(input, {arguments.resample});
    albedo::Table table = predictions.table();
    if (own.scores) add_scores(table, predictions, model.info().classes);
    if (!own.preprocessed.empty())
        albedo::write_table(model.preprocess(input, {arguments.resample}), own.preprocessed, arguments.force);
    say_notes(input.notes);
    say_notes(predictions.warnings);
    albedo::write_table(table, arguments.out, arguments.force);
    Result result{{{"rows", table.rows()}, {"warnings", predictions.warnings}},
                  fmt::format("Wrote {} rows to {}.", table.rows(), arguments.out)};
    LabelCounts().add(table.column("label").cells).report(result);
    return result;
}

Result evaluate(const Arguments& arguments, const ModelOptions& own) {
    const auto model = albedo::Model::load(arguments.model);
    const albedo::Table input = read_known(arguments, own, model);
    say_notes(input.notes);
    return arguments.train.value.empty()
               ? describe_evaluation(model.evaluate(input, arguments.train.label, {arguments.resample}))
               : describe_errors(model.evaluate_values(input, arguments.train.value, {arguments.resample}));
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
    auto& own = line.keep<ModelOptions>();
    const auto with_own = [&own](auto run) {
        return [&own, run](const Arguments& arguments) { return run(arguments, own); };
    };
    CLI::App& fit = line.command("train", with_own(train), "Build a model");
    fit.add_option("input", line.with.inputs,
                   "Tables, runs, or a folder with a folder of images for each class")
        ->required();
    line.scale(fit);
    line.networks(fit);
    target_options(line, fit);
    line.output(fit, "The model file");
    fit.add_option("--recipe", line.with.train.recipe,
                   "auto, sweet-corn, medicago, chickpea, lda, pls-da, pls or a TOML file")
        ->capture_default_str();
    fit.add_option("--group", line.with.train.group, "Rows that share a value in this column stay together");
    fit.add_option("--ignore", line.with.train.ignore, "A column that is no feature")
        ->allow_extra_args(false);
    fit.add_option("--test", line.with.train.test, "Keep rows out to test on: every:3 or random:0.3");
    fit.add_option("--features", line.with.train.features, "spectral, shape (the numeric columns) or all");
    fit.add_option("--keep", line.with.train.keep,
                   "Save a model with this name in the recipe's table; may be repeated")
        ->allow_extra_args(false);
    fit.add_option("--report", line.with.report,
                   "An HTML page about the data, the model and all that was tried");
    line.quantity(fit);

    CLI::App& apply = line.command("predict", with_own(predict), "Classify the rows of a table or a run");
    CLI::App& judge = line.command("evaluate", with_own(evaluate), "Judge a model on labelled rows");
    for (CLI::App* each : {&apply, &judge}) {
        each->add_option("model", line.with.model)->required();
        each->add_option("input", line.with.inputs, "Tables, runs or images")->required();
        line.scale(*each);
        line.resample(*each);
        line.quantity(*each);
    }
    line.output(apply, "A .csv or .h5 file");
    apply.add_flag("--scores", own.scores, "Add each class's probability and score");
    apply.add_option("--preprocessed", own.preprocessed,
                     "Also write the rows as the model's last step sees them");
    target_options(line, judge);
    for (CLI::App* each : {&fit, &judge})
        each->add_option("--references", own.references,
                         "A table that has the column to be predicted, by seed id");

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
