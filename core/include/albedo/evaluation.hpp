#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace albedo {

/// Of one class against the rest. A figure is NaN where its denominator is 0.
struct ClassFigures {
    std::string name{};
    std::size_t rows = 0;
    double accuracy = 0;
    double precision = 0;
    double sensitivity = 0;
    double specificity = 0;
    double f1 = 0;
    double auc = 0;
    std::vector<std::size_t> taken_for{};  ///< Its row of the confusion matrix.
};

/// Judged on `best`. Invalid rows count as wrong, and rows without a label are left out.
struct Evaluation {
    std::size_t rows = 0;
    double accuracy = 0;
    double accuracy_low = 0;  ///< Wilson's 95% interval, which takes the rows to be independent.
    double accuracy_high = 0;
    double strict_accuracy = 0;  ///< With `unknown` counted as wrong.
    double kappa = 0;

    /// Means over the classes, weighted by their rows. A class that is never predicted has a precision of 0
    /// here.
    double precision = 0;
    double sensitivity = 0;
    double specificity = 0;
    double f1 = 0;
    double auc = 0;

    double unknown_share = 0;
    double invalid_share = 0;
    std::vector<ClassFigures> classes{};
    std::vector<std::string> warnings{};
};

}  // namespace albedo
