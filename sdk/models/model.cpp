#include "sdk/models/model.hpp"

#include <algorithm>
#include <utility>

#include "core/columns.hpp"
#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "sdk/models/input.hpp"
#include "train/train.hpp"

namespace albedo {
namespace {

predict::Predictor open_predictor(std::string_view file) {
    auto opened = predict::Predictor::open(file);
    if (auto* predictor = std::get_if<predict::Predictor>(&opened)) return std::move(*predictor);
    switch (std::get<predict::Problem>(opened)) {
        case predict::Problem::not_a_model: fail(ErrorCode::format, "it is not an Albedo model");
        case predict::Problem::too_new:
            fail(ErrorCode::format, "a later release wrote the model; update Albedo");
        default: fail(ErrorCode::format, "the model is damaged; copy it again, or train it again");
    }
}

ModelInfo info_of(const predict::schema::Model& packed) {
    predict::schema::ModelT model;
    packed.UnPackTo(&model);
    const auto& validation = *model.validation;
    return {model.classes,
            Axis{unit_named(model.input->axis_unit), model.input->axis},
            quantity_named(model.input->quantity),
            model.input->features,
            model.recipe,
            validation.training_rows,
            validation.cv_accuracy,
            validation.test_rows,
            validation.test_correct,
            validation.test_rows == 0 || model.classes.empty()
                ? not_a_number
                : static_cast<double>(validation.test_correct) / validation.test_rows,
            validation.notes,
            model.value,
            validation.rmsecv,
            validation.rmsep};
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

Model::Model(std::string file) : impl_(std::make_shared<const Impl>(std::move(file))) {}

const Model::Impl& Model::impl() const {
    if (!impl_) fail(ErrorCode::usage, "the model is empty; load or train one");
    return *impl_;
}

Model Model::train(const Table& table, const TrainOptions& options) {
    return Model(train::train_model(
        table, {train::load_recipe(options.recipe), options.value.empty() ? options.label : options.value,
                options.group, options.ignore, options.test, options.progress, !options.value.empty()}));
}

Model Model::load(const std::string& path) {
    std::string file = read_file(path);
    return concerning(path, [&] { return Model(std::move(file)); });
}

void Model::save(const std::string& path, bool overwrite) const {
    write_file(path, impl().file, overwrite);
}

const ModelInfo& Model::info() const {
    return impl().info;
}

Prediction Model::predict_one(const std::vector<double>& values) const {
    const predict::Predictor& predictor = impl().predictor;
    if (values.size() != predictor.input_size())
        fail(ErrorCode::mismatch, "the model needs {} values, not {}", predictor.input_size(), values.size());
    thread_local std::vector<double> scratch;
    scratch.resize(predictor.scratch_size());
    const predict::Outcome outcome = predictor.predict(values, scratch);
    if (outcome.verdict == predict::Verdict::invalid) return {.label = "invalid", .value = not_a_number};
    if (info().classes.empty())
        return {.label = outcome.verdict == predict::Verdict::known ? "" : "unknown", .value = outcome.value};
    const std::string& best = info().classes[outcome.best];
    return {outcome.verdict == predict::Verdict::known ? best : "unknown", best, outcome.confidence,
            not_a_number};
}

Predictions Model::predict(const Table& table, const PredictOptions& options) const {
    constexpr std::size_t block = 32;
    const std::size_t rows = table.rows();
    const ModelInput input(*impl().predictor.model().input(), info(), table, options);
    Predictions result{ids_of(table), std::vector<Prediction>(rows), input.warnings, info().classes.empty()};
    parallel_for((rows + block - 1) / block, [&](std::size_t index) {
        for (std::size_t row = index * block; row < std::min(rows, (index + 1) * block); ++row)
            result.rows[row] = predict_one(input.row(row));
    });
    return result;
}

}  // namespace albedo
