// Fitting steps, one after another, to given rows.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "train/steps.hpp"

namespace albedo::train {

/// Why the step does not suit these samples, or nothing.
std::string objection(const Step& step, const Samples& samples);

/// A preprocessing step, and the samples for the next. Its `graph` is filled in even if it only keeps
/// columns.
struct Transformed {
    Transformation step;
    Samples output;
};

Transformed transform(const Step& step, const Samples& samples);

/// Gives the models of steps of one kind to `take`. A class without a row can never win.
class Bench : public Jury {
public:
    void classify(std::span<const Step> steps, const Samples& samples);
    double judge(std::size_t step, Graph model) final { return take(step, std::move(model) | widening_); }

private:
    virtual double take(std::size_t step, Graph model) = 0;

    Graph widening_;
};

struct Fitted {
    Pipeline steps;  ///< With their members as they were tuned.
    Indices inputs;  ///< The only columns that `graph` reads.
    Graph graph;
    Indices outliers;

    std::size_t prepared = 0;  ///< The node that the model reads.
    std::size_t measured = 0;  ///< The last node that still holds the sample's own measurements.
    bool mixed_units = false;  ///< Whether those include features.

    /// Reads all columns.
    Graph whole() const { return selection(inputs) | graph; }
};

/// The steps so far, and the samples that they leave. The first samples must outlive it.
class Fitting {
public:
    explicit Fitting(const Samples& samples);

    /// Throws a step's objection.
    Fitting& add(std::span<const Step> steps);

    const Samples& samples() const { return *samples_; }
    const Fitted& fitted() const { return fitted_; }
    Fitted take() { return std::move(fitted_); }

private:
    void add_model(const Step& step);
    void add_preprocessing(const Step& step);

    std::shared_ptr<const Samples> samples_;
    Indices rows_;  ///< Where they lie among the first samples.
    Fitted fitted_;
    bool mixed_ = false;
};

Fitted fit(std::span<const Step> steps, const Samples& samples);

/// The rows that are wrong, or for a regression the sum of the squared errors.
double loss(const Matrix& scores, const Samples& samples);

}  // namespace albedo::train
