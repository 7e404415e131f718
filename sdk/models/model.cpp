#include "sdk/models/model.hpp"

#include <algorithm>
#include <utility>

#include "albedo/files.hpp"
#include "core/columns.hpp"
#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "sdk/models/info.hpp"
#include "sdk/models/input.hpp"
#include "sdk/models/training_page.hpp"
#include "train/train.hpp"

namespace albedo {
namespace {

predict::Predictor open_predictor(std::string_view file) {
    auto opened = predict::Predictor::open(file);
    if (auto* predictor = std::get_if<predict::Predictor>(&opened)) return std::move(*predictor);
    fail(ErrorCode::format, "{}", albedo_model_message(std::get<predict::Problem>(opened)));
}

std::vector<std::string> ids_of(const Table& table) {
    if (table.has_column(columns::id)) return table.column(columns::id).cells;
    for (const Column& column : table.columns)
        if (lower(column.name).ends_with("_id") || lower(column.name).ends_with(" id")) return column.cells;
    std::vector<std::string> numbers(table.rows());
    std::ranges::generate(numbers, [row = 0]() mutable { return std::to_string(++row); });
    return numbers;
}

}  // namespace

Model::Impl::Impl(std::string bytes)
    : file(std::move(bytes)), predictor(open_predictor(file)), info(info_of(predictor.model())) {}

predict::Outcome Model::Impl::run(predict::Values values) const {
    if (values.size() != predictor.input_size())
        fail(ErrorCode::mismatch, "the model needs {} values, not {}", predictor.input_size(), values.size());
    thread_local std::vector<double> scratch;
    scratch.resize(predictor.scratch_size());
    return predictor.predict(values, scratch);
}

Prediction Model::Impl::prediction(predict::Values values) const {
    const predict::Outcome outcome = run(values);
    if (outcome.verdict == predict::Verdict::invalid) return {.label = "invalid", .value = not_a_number};
    if (info.classes.empty())
        return {.label = outcome.verdict == predict::Verdict::known ? "" : "unknown", .value = outcome.value};
    const std::string& best = info.classes[outcome.best];
    return {outcome.verdict == predict::Verdict::known ? best : "unknown",
            best,
            outcome.confidence,
            not_a_number,
            std::vector(outcome.probabilities.begin(), outcome.probabilities.end()),
            std::vector(outcome.scores.begin(), outcome.scores.end())};
}

Model::Model(std::string file) : impl_(std::make_shared<const Impl>(std::move(file))) {}

const Model::Impl& Model::impl() const {
    if (!impl_) fail(ErrorCode::usage, "the model is empty; load or train one");
    return *impl_;
}

Model Model::train(const Table& table, const TrainOptions& options) {
    train::Job job{train::load_recipe(options.recipe),
                   options.value.empty() ? options.label : options.value,
                   options.group,
                   options.ignore,
                   options.test,
                   options.progress,
                   !options.value.empty(),
                   !options.report.empty()};
    if (!options.features.empty()) job.recipe.features = options.features;
    if (!options.keep.empty()) job.recipe.keep(options.keep);
    if (job.study) check_output(options.report, options.overwrite);
    train::Trained trained = train::train_model(table, job);
    Model model(std::move(trained.file));
    if (job.study)
        write_file(options.report, training_page(model.info(), trained.study, ids_of(table)),
                   options.overwrite);
    return model;
}

Model Model::load(const std::string& path) {
    std::string file = read_file(path);
    return concerning(path, [&] { return Model(std::move(file)); });
}

void Model::save(const std::string& path, bool overwrite) const {
    write_file(path, impl().file, overwrite);
}

std::vector<std::uint8_t> Model::to_bytes() const {
    return {impl().file.begin(), impl().file.end()};
}

Model Model::from_bytes(const std::vector<std::uint8_t>& bytes) {
    return Model(std::string(bytes.begin(), bytes.end()));
}

const ModelInfo& Model::info() const {
    return impl().info;
}

Prediction Model::predict_one(const std::vector<double>& values) const {
    return impl().prediction(values);
}

Table Model::preprocess(const Table& table, const PredictOptions& options) const {
    const ModelInput input(*impl().predictor.model().input(), info(), table, options);
    Table result{.notes = input.warnings};
    result.columns.push_back({columns::id, ids_of(table)});
    while (result.axis.size() < impl().predictor.prepared_size())
        result.axis.values.push_back(static_cast<double>(result.axis.size()));
    for (std::size_t row = 0; row < table.rows(); ++row) {
        std::ranges::copy(impl().run(input.row(row)).prepared, std::back_inserter(result.spectra));
        result.spectra.resize((row + 1) * result.axis.size(), not_a_number);
    }
    return result;
}

Predictions Model::predict(const Table& table, const PredictOptions& options) const {
    constexpr std::size_t block = 32;
    const std::size_t rows = table.rows();
    const ModelInput input(*impl().predictor.model().input(), info(), table, options);
    Predictions result{ids_of(table), std::vector<Prediction>(rows), input.warnings, info().classes.empty()};
    parallel_for((rows + block - 1) / block, [&](std::size_t index) {
        for (std::size_t row = index * block; row < std::min(rows, (index + 1) * block); ++row)
            result.rows[row] = impl().prediction(input.row(row));
    });
    return result;
}

}  // namespace albedo
