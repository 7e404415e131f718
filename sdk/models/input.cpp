#include "sdk/models/input.hpp"

#include <algorithm>
#include <set>

#include "core/columns.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "train/job.hpp"

namespace albedo {

ModelInput::ModelInput(const predict::schema::Input& input, const ModelInfo& info, const Table& table,
                       const PredictOptions& options)
    : info_(info), table_(table) {
    if (info.axis.size() > 0) match_spectra(options);
    for (const std::string& name : info.features) features_.push_back(table.numbers(name));
    if (input.conditions()) compare_conditions(input, options);
}

void ModelInput::match_spectra(const PredictOptions& options) {
    const std::string difference = fmt::format("the model needs {}, and the input has {}",
                                               info_.axis.describe(), table_.axis.describe());
    if (table_.axis.size() == 0) fail(ErrorCode::mismatch, "{}", difference);
    if (table_.axis != info_.axis) {
        resampler_ = concerning("the input does not fit the model",
                                [&] { return Resampler(table_.axis, info_.axis); });
        if (!resampler_->exact() && !options.resample)
            fail(ErrorCode::mismatch, "{}; interpolate with --resample", difference);
    }
    if (table_.quantity == info_.quantity) return;
    converts_ = table_.quantity != Quantity::unstated && info_.quantity != Quantity::unstated;
    if (converts_)
        convert_values({}, table_.quantity, info_.quantity);  // Throws if they do not convert.
    else
        warnings.push_back(fmt::format(
            "The model was trained on {} values and the input has {} ones, so they were used as they are. "
            "State the kind with --quantity.",
            quantity_name(info_.quantity), quantity_name(table_.quantity)));
}

void ModelInput::compare_conditions(const predict::schema::Input& input, const PredictOptions& options) {
    for (const predict::schema::Condition* condition : *input.conditions()) {
        const std::string name = condition->name()->str();
        if (!condition->values() || !table_.has_column(name)) continue;
        const auto& cells = table_.column(name).cells;
        std::set<std::string> others(cells.begin(), cells.end());
        others.erase("");
        std::vector<std::string> known;
        for (const flatbuffers::String* value : *condition->values())
            others.erase(known.emplace_back(value->str()));
        if (others.empty()) continue;

        const std::string difference =
            fmt::format("the model's {} is {}, and the input's is {}", name, join(known), *others.begin());
        if (name == columns::reference_basis)
            fail(ErrorCode::mismatch, "{}; calibrate with a certificate for both, or for neither",
                 difference);
        if (name != columns::instrument && name != train::view_column && !options.resample)
            fail(ErrorCode::mismatch,
                 "{}; calibrate as for the model, or accept the difference with --resample", difference);
        warnings.push_back(fmt::format("Check the accuracy on known samples: {}.", difference));
    }
}

std::span<const double> ModelInput::row(std::size_t index) const {
    if (takes_rows_as_they_are()) return table_.row(index);
    thread_local std::vector<double> values;
    values.clear();
    if (resampler_)
        values = (*resampler_)(table_.row(index));
    else if (info_.axis.size() > 0)
        values.assign(table_.row(index).begin(), table_.row(index).end());
    if (converts_) values = convert_values(std::move(values), table_.quantity, info_.quantity);
    for (const auto& feature : features_) values.push_back(feature[index]);
    return values;
}

}  // namespace albedo
