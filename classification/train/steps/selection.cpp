// Steps that keep the columns that the recipe names.
#include <fmt/core.h>

#include "train/steps.hpp"

namespace albedo::train {
namespace {

Transformation keep_set(const Step& step, const Samples& samples) {
    const Index points = std::ssize(samples.axis);
    const std::string& set = step.word("set");
    const Indices columns = set == "shape" ? counting(samples.feature_count(), points)
                                           : counting(set == "spectral" ? points : samples.x.cols());
    return {.columns = columns};
}

std::string object_to_set(const Step& step, const Samples& samples) {
    if (step.word("set") != "shape" && samples.axis.size() == 0) return "the table has no spectra";
    return step.word("set") != "spectral" && samples.feature_count() == 0
               ? "there are no features beside the spectra"
               : "";
}

Transformation keep_range(const Step& step, const Samples& samples) {
    Transformation result;
    for (int column = 0; column < samples.x.cols(); ++column)
        if (column >= std::ssize(samples.axis) || (samples.axis.values[column] >= step.number("from") &&
                                                   samples.axis.values[column] <= step.number("to")))
            result.columns.push_back(column);
    return result;
}

std::string object_to_range(const Step& step, const Samples& samples) {
    return std::ssize(keep_range(step, samples).columns) > samples.feature_count()
               ? ""
               : fmt::format("it keeps none of the {}", samples.axis.describe());
}

}  // namespace

Kinds selection_kinds() {
    return {
        {"features", fixed, {one_of("set", {"spectral", "shape", "all"})}, object_to_set, keep_set},
        {"range",
         fixed,
         {{"from", {0}, 0, 1e6, false}, {"to", {1e6}, 0, 1e6, false}},
         object_to_range,
         keep_range},
    };
}

}  // namespace albedo::train
