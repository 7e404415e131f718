// The catalogue of the steps that a recipe can use.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "train/recipe.hpp"
#include "train/samples.hpp"

namespace albedo::train {

struct Setting {
    std::string name;
    std::vector<double> defaults;  ///< Searched if there are several; without any, the setting must be given.
    double lowest = 0;
    double highest = 0;
    bool whole = true;
    std::vector<std::string> words;  ///< In place of numbers.
};

/// The first word is the default.
Setting one_of(const std::string& name, const std::vector<std::string>& words);

/// What a preprocessing step has learnt.
struct Transformation {
    Graph graph;
    Axis axis;        ///< Of its output.
    Indices columns;  ///< In place of those two, of a step that only keeps some.

    Indices outliers;                   ///< Rows that later steps are not to learn from.
    std::optional<Matrix> out_of_fold;  ///< What they learn from, in place of the graph's output.
    std::vector<Recipe> tuned_members;
};

/// Takes the models of several steps of one kind. A model gives a score for each class, or the value.
class Jury {
public:
    virtual ~Jury() = default;

    /// A beginning that the models given from now on have in common.
    virtual void share(Graph beginning) = 0;

    /// Returns the loss on held-out rows, if there are any.
    virtual double judge(std::size_t step, Graph model) = 0;

    /// The step need not be fitted, since it would do no better than one that was judged.
    virtual void pass_over(std::size_t step, std::size_t judged) = 0;
};

enum Trait : unsigned {
    fixed = 1,      ///< It learns nothing from the rows, so all folds can share its output.
    spectral = 2,   ///< It works on the spectrum, and features pass by it.
    costly = 4,     ///< It is fitted once for a search, and again for each outer fold.
    mixing = 8,     ///< Its output is no longer the sample's own measurements.
    ensemble = 16,  ///< It has members.
    pairwise = 32,  ///< It needs the distances between rows.
    for_classes = 64,
};

struct Kind {
    std::string name;
    unsigned traits = 0;
    std::vector<Setting> settings;

    /// Why the step does not suit these samples, or nothing.
    std::string (*objection)(const Step&, const Samples&) = nullptr;

    Transformation (*transform)(const Step&, const Samples&) = nullptr;

    /// Fits several steps of this kind at once, since they share most of the work. Every class has a row.
    void (*classify)(std::span<const Step>, const Samples&, Jury&) = nullptr;

    bool is(Trait trait) const { return (traits & trait) != 0; }
};

using Kinds = std::vector<Kind>;

const Kind& kind_named(const std::string& name);
const Kind& kind_of(const Step& step);

/// The step with the greatest value of a setting has that value.
Index greatest(std::span<const Step> steps, const std::string& setting);

/// From 1 to `last`, as a setting's defaults.
std::vector<double> up_to(int last);

// A file in steps/ has each. Defaults run from the simplest model on, since the first of equally good ones is
// chosen.
Kinds preprocessing_kinds();
Kinds outlier_kinds();
Kinds selection_kinds();
Kinds relieff_kinds();
Kinds genetic_kinds();
Kinds ensemble_kinds();
Kinds pls_kinds();
Kinds discriminant_kinds();
Kinds likeness_kinds();
Kinds bayes_kinds();
Kinds svm_kinds();
Kinds logistic_kinds();
Kinds boosting_kinds();

}  // namespace albedo::train
