#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <model_generated.h>

#include "albedo/model.hpp"
#include "core/resampling.hpp"

namespace albedo {

/// A table's rows as a model needs them.
class ModelInput {
public:
    /// Throws `mismatch` unless the table fits. Both it and `info` must outlive this.
    ModelInput(const predict::schema::Input& input, const ModelInfo& info, const Table& table,
               const PredictOptions& options);

    bool takes_rows_as_they_are() const { return !resampler_ && !converts_ && features_.empty(); }

    /// Lasts until this thread asks for another.
    std::span<const double> row(std::size_t index) const;

    std::vector<std::string> warnings;

private:
    void compare_conditions(const predict::schema::Input& input, const PredictOptions& options);
    void match_spectra(const PredictOptions& options);

    const ModelInfo& info_;
    const Table& table_;
    std::optional<Resampler> resampler_;
    bool converts_ = false;
    std::vector<std::vector<double>> features_;
};

}  // namespace albedo
