#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "albedo/evaluation.hpp"
#include "albedo/progress.hpp"
#include "albedo/table.hpp"

namespace albedo {

struct TrainOptions {
    std::string label = "label";        ///< The column of classes.
    std::string recipe = "auto";        ///< A built-in recipe, or a TOML file.
    std::string group{};                ///< Rows that share a value here stay together. By default "tray".
    std::vector<std::string> ignore{};  ///< Columns that are not features.
    std::string test{};                 ///< "every:3" or "random:0.3" keeps rows out of training, to test on.
    std::string value{};                ///< A column of numbers to predict, in place of `label`.
    std::string
        features{};  ///< "spectral", "shape" (the numeric columns) or "all". By default the recipe says.
    std::vector<std::string> keep{};  ///< Names in the recipe's table; the saved model has as many as any.
    std::string report{};             ///< An HTML file to write.
    bool overwrite = false;           ///< That file.
#ifndef SWIG
    Progress progress{};
#endif
};

/// As in `Evaluation`. Those that do not apply are NaN.
struct Summary {
    double accuracy = 0;
    double precision = 0;
    double sensitivity = 0;
    double specificity = 0;
    double f1 = 0;
    double kappa = 0;
    double auc = 0;
    double rms_error = 0;
};

/// A row of the table of a recipe that compares models.
struct ComparedModel {
    std::string name{};
    std::string settings{};  ///< Those that were searched.
    bool saved = false;
    Summary training = Summary();  ///< On the rows that it was fitted to.
    Summary cv = Summary();
    Summary test = Summary();
};

struct ModelInfo {
    std::vector<std::string> classes{};
    Axis axis = Axis();
    Quantity quantity = Quantity::unstated;
    std::vector<std::string> features{};
    std::string recipe{};  ///< The chosen steps, as TOML.
    std::size_t training_rows = 0;
    double cv_accuracy = 0;
    std::size_t test_rows = 0;
    std::size_t test_correct = 0;
    double test_accuracy = 0;  ///< NaN without test rows.
    std::vector<std::string> notes{};

    /// What a regression predicts, and its RMS errors in cross-validation and on the test rows.
    std::string value{};
    double rmsecv = 0;
    double rmsep = 0;

    /// With `unknown` counted as wrong.
    double cv_strict_accuracy = 0;
    double test_strict_accuracy = 0;

    /// Counts of all held-out rows: a row for each class, and a column for each and then for `unknown`.
    std::vector<std::vector<std::size_t>> confusion{};

    std::vector<ComparedModel> compared{};

    /// The accuracy in each round of a permutation test, and the chance of reaching `cv_accuracy` so.
    std::vector<double> permuted{};
    double p_value = 0;
};

struct PredictOptions {
    bool resample = false;  ///< Accepts spectra with other points or another resolution than the model's.
};

struct Prediction {
    std::string label{};  ///< A class; "unknown" if unlike the training data; "invalid" if a value is NaN.
    std::string best{};   ///< The nearest class. Empty if the label is "invalid".
    double confidence = 0;
    double value = 0;  ///< Of a regression, whose label is empty for a usual sample. Otherwise NaN.
    std::vector<double> probabilities{};  ///< Of each class, unless it is invalid.
    std::vector<double> scores{};         ///< The classifier's own, before they were calibrated.
};

struct Predictions {
    std::vector<std::string> ids{};  ///< From the input's id column, or its row numbers.
    std::vector<Prediction> rows{};
    std::vector<std::string> warnings{};

    bool regression = false;

    /// The columns id and label, and then best and confidence, or value.
    Table table() const;

    /// The input with those added, the label as `predicted`. Its own `label` stays the user's.
    Table added_to(Table seeds) const;
};

/// Of a regression. Rows without a known value are left out, and invalid ones counted.
struct ValueErrors {
    std::size_t rows = 0;
    std::size_t invalid = 0;
    double rmsep = 0;
    double bias = 0;
    double unknown_share = 0;
    std::vector<std::string> warnings{};
};

struct TransferOptions {
    std::string method =
        "auto";             ///< "offset"; "pds", piecewise direct standardisation; or whichever does better.
    bool resample = false;  ///< As in `PredictOptions`, for the first instrument's spectra.
};

struct Transfer;

/// Immutable, so any number of threads may use it.
class Model {
public:
    /// No model.
    Model() = default;

    static Model train(const Table& table, const TrainOptions& options = {});
    static Model load(const std::string& path);
    void save(const std::string& path, bool overwrite = false) const;

    /// What `save` writes, for a database or for another process.
    std::vector<std::uint8_t> to_bytes() const;
    static Model from_bytes(const std::vector<std::uint8_t>& bytes);

    bool empty() const { return !impl_; }
    const ModelInfo& info() const;

    /// Converts units where that is exact, and refuses input that does not fit the model.
    Predictions predict(const Table& table, const PredictOptions& options = {}) const;

    /// `values` must be just what `info()` describes.
    Prediction predict_one(const std::vector<double>& values) const;

    /// The rows as the last step sees them, as spectra on an index. Invalid ones are NaN.
    Table preprocess(const Table& table, const PredictOptions& options = {}) const;

    Evaluation evaluate(const Table& table, const std::string& label,
                        const PredictOptions& options = {}) const;
    ValueErrors evaluate_values(const Table& table, const std::string& column,
                                const PredictOptions& options = {}) const;

    /// A model for another instrument, from the same samples as this one's instrument and that one measured
    /// them.
    Transfer transfer(const Table& own, const Table& other, const TransferOptions& options = {}) const;

#ifndef SWIG
    struct Impl;
    const Impl& impl() const;
#endif

private:
    explicit Model(std::string file);

    std::shared_ptr<const Impl> impl_;
};

struct Transfer {
    Model model{};
    std::string method{};
    std::size_t samples = 0;
    double rms_before = 0;  ///< Between the two instruments' spectra.
    double rms_after = 0;   ///< Of samples that were left out of the fit.
    std::vector<std::string> warnings{};
};

/// The table with `column` of `references` added, by the ids that both have. Rows that have none get an empty
/// cell.
Table with_references(Table table, const Table& references, const std::string& column);

/// The rows, counted from 0, that are best measured on both instruments: those that differ most.
std::vector<std::size_t> choose_transfer_samples(const Table& table, std::size_t count);

}  // namespace albedo
