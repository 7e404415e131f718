#include "train/transfer.hpp"

#include <map>

#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "sdk/models/input.hpp"
#include "sdk/models/model.hpp"

namespace albedo {
namespace {

constexpr std::size_t least_samples = 3;

void check_valid(const Table& table, std::string_view whose) {
    if (table.axis.size() == 0) fail(ErrorCode::mismatch, "{} table has no spectra", whose);
    for (std::size_t row = 0; row < table.rows(); ++row)
        if (!std::isfinite(mean(table.row(row))))
            fail(ErrorCode::mismatch,
                 "row {} of {} table has an invalid value; measure it again, or leave it out", row + 1,
                 whose);
}

/// The rows of `other` in the order of `own`: by the samples' names if both have those, and else as they are.
Table paired(const Table& own, const Table& other) {
    if (own.rows() != other.rows() || own.rows() < least_samples)
        fail(ErrorCode::mismatch, "the tables have {} and {} rows; both need the same {} or more samples",
             own.rows(), other.rows(), least_samples);
    for (const char* name : {"sample_id", "id"}) {
        if (!own.has_column(name) || !other.has_column(name)) continue;
        std::multimap<std::string, std::size_t> unpaired;
        for (const std::string& id : other.column(name).cells) unpaired.emplace(id, unpaired.size());
        std::vector<std::size_t> rows;
        for (const std::string& id : own.column(name).cells) {
            const auto found = unpaired.lower_bound(id);
            if (found == unpaired.end() || found->first != id)
                fail(ErrorCode::mismatch,
                     "the {} '{}' is not in both tables; give both the same, or remove that column to pair "
                     "rows in order",
                     name, id);
            rows.push_back(unpaired.extract(found).mapped());
        }
        return other.select(rows);
    }
    return other;
}

}  // namespace

Transfer Model::transfer(const Table& own, const Table& other, const TransferOptions& options) const {
    if (info().axis.size() == 0 || !info().features.empty())
        fail(ErrorCode::usage, "only a model of spectra alone can be transferred");
    const ModelInput input(*impl().predictor.model().input(), info(), own, {options.resample});
    Table reference{.axis = info().axis};
    for (std::size_t row = 0; row < own.rows(); ++row)
        std::ranges::copy(input.row(row), std::back_inserter(reference.spectra));
    Table second = paired(own, other);
    if (second.quantity != Quantity::unstated && info().quantity != Quantity::unstated)
        second = second.as(info().quantity);
    check_valid(reference, "the first");
    check_valid(second, "the second");
    train::Transferred fitted = train::transfer(impl().predictor, reference, second, options.method);
    return {Model(std::move(fitted.file)),
            fitted.method,
            own.rows(),
            fitted.rms_before,
            fitted.rms_after,
            input.warnings};
}

std::vector<std::size_t> choose_transfer_samples(const Table& table, std::size_t count) {
    check_valid(table, "the");
    if (count < least_samples || count > table.rows())
        fail(ErrorCode::usage, "choose from {} to {} samples, not {}", least_samples, table.rows(), count);
    return train::most_different(table, count);
}

}  // namespace albedo
