// What a report on a training shows.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "albedo/axis.hpp"
#include "albedo/evaluation.hpp"

namespace albedo::train {

using Numbers = std::vector<double>;

/// Of the training rows of one class; a regression has a single one.
struct ClassStudy {
    std::string name;
    Numbers means;  ///< Of each column.
    Numbers deviations;
    Numbers first_scores;  ///< On the first two principal components of the preprocessed rows.
    Numbers second_scores;
    Numbers q;  ///< Held-out distances, as shares of the limits for `unknown`.
    Numbers t2;
};

struct Importance {
    std::size_t column = 0;  ///< The middle of a window.
    double score = 0;        ///< From 0 to 100.
};

/// The mean probability of each class, or the mean value, with one column set to each of `settings`.
struct Effect {
    std::size_t column = 0;
    Numbers settings;
    std::vector<Numbers> answers;
};

struct Tried {
    std::string steps;
    double figure = 0;  ///< Accuracy or RMS error.
    bool finalist = false;
    bool passed_over = false;
    bool chosen = false;
};

struct Study {
    Axis axis;
    std::vector<std::string> features;
    std::vector<ClassStudy> classes;
    std::string steps;
    Evaluation cv;
    Evaluation test;
    Numbers values;  ///< Of a regression: as known, and as predicted while held out.
    Numbers predicted;
    std::vector<Importance> importance;
    std::vector<Effect> effects;
    std::vector<std::size_t> screened;  ///< Rows of the table that a step took for outliers.
    std::vector<std::size_t> unusual;   ///< Those that were `unknown` while held out.
    std::vector<Tried> tried;           ///< The best first.
};

}  // namespace albedo::train
