// The catalogue of the steps that a recipe can use.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "albedo/axis.hpp"
#include "train/graph.hpp"
#include "train/recipe.hpp"

namespace albedo::train {

/// The rows that a step is fitted to. It sees no others.
struct Samples {
    Matrix x;
    Axis axis;  ///< Empty when the columns are named features.
    std::vector<int> classes;
    int class_count = 0;
    std::vector<double> values;  ///< To be predicted by a regression, whose rows are all of one class.
};

struct Setting {
    std::string name;
    std::vector<double> defaults;  ///< Searched if there are several; without any, the setting must be given.
    double lowest = 0;
    double highest = 0;
    bool whole = true;
};

/// A preprocessing step's node, unless it does nothing, and the axis of its output.
struct Transformation {
    std::optional<Node> node;
    Axis axis;
};

struct Kind {
    std::string name;
    std::vector<Setting> settings;

    /// Why the step does not suit these samples, or nothing.
    std::string (*objection)(const Step&, const Samples&) = nullptr;

    Transformation (*transform)(const Step&, const Samples&) = nullptr;

    /// Fits several steps of this kind at once, since they share most of the work. Each node gives class
    /// scores, or the value.
    std::vector<Node> (*classify)(std::span<const Step>, const Samples&) = nullptr;
};

const Kind& kind_named(const std::string& name);

std::vector<Kind> preprocessing_kinds();
std::vector<Kind> discriminant_kinds();

/// Centres each column and, with `to_unit_deviation`, scales it.
Node fit_scale(const Matrix& x, bool to_unit_deviation);

}  // namespace albedo::train
