#include "train/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "core/statistics.hpp"
#include "core/wilson.hpp"

namespace albedo::train {
namespace {

double share(std::size_t part, std::size_t whole) {
    return whole == 0 ? not_a_number : static_cast<double>(part) / static_cast<double>(whole);
}

/// The chance that a row of the class gets a higher probability of it than another row does. Ties count half.
double area_under_curve(const std::vector<Answer>& answers, std::size_t index) {
    std::vector<double> own;
    std::vector<double> others;
    for (const Answer& answer : answers)
        (std::cmp_equal(answer.truth, index) ? own : others)
            .push_back(index < answer.probabilities.size() ? answer.probabilities[index] : 0);
    std::ranges::sort(others);
    std::size_t halves = 0;
    for (const double probability : own) {
        const auto equal = std::ranges::equal_range(others, probability);
        halves += 2 * (equal.begin() - others.begin()) + equal.size();
    }
    return share(halves, 2 * own.size() * others.size());
}

void add_to_means(Evaluation& result, const ClassFigures& figures) {
    const double weight = share(figures.rows, result.rows);
    if (weight == 0) return;
    result.precision += std::isnan(figures.precision) ? 0 : weight * figures.precision;
    result.sensitivity += weight * figures.sensitivity;
    result.specificity += weight * figures.specificity;
    result.f1 += weight * figures.f1;
    result.auc += weight * figures.auc;
}

}  // namespace

Evaluation assess(const std::vector<std::string>& classes, const std::vector<Answer>& answers) {
    Evaluation result{.rows = answers.size()};
    for (const std::string& name : classes)
        result.classes.push_back({.name = name, .taken_for = std::vector<std::size_t>(classes.size())});
    for (const Answer& answer : answers) {
        ++result.classes[answer.truth].rows;
        if (answer.best >= 0) ++result.classes[answer.truth].taken_for[answer.best];
    }
    const auto share_that = [&](auto condition) {
        return share(std::ranges::count_if(answers, condition), answers.size());
    };
    result.strict_accuracy =
        share_that([](const Answer& each) { return each.best == each.truth && !each.unknown; });
    result.unknown_share = share_that([](const Answer& each) { return each.unknown; });
    result.invalid_share = share_that([](const Answer& each) { return each.best < 0; });

    std::size_t correct = 0;
    double by_chance = 0;
    for (std::size_t index = 0; index < classes.size(); ++index) {
        ClassFigures& figures = result.classes[index];
        const std::size_t right = figures.taken_for[index];
        std::size_t claimed = 0;
        for (const ClassFigures& other : result.classes) claimed += other.taken_for[index];
        const std::size_t others = result.rows - figures.rows;
        const std::size_t spared = others - (claimed - right);
        figures.accuracy = share(right + spared, result.rows);
        figures.precision = share(right, claimed);
        figures.sensitivity = share(right, figures.rows);
        figures.specificity = share(spared, others);
        figures.f1 = share(2 * right, claimed + figures.rows);
        figures.auc = area_under_curve(answers, index);
        correct += right;
        add_to_means(result, figures);
        by_chance += share(claimed, result.rows) * share(figures.rows, result.rows);
    }
    result.accuracy = share(correct, result.rows);
    std::tie(result.accuracy_low, result.accuracy_high) = wilson_interval(correct, result.rows);
    result.kappa = by_chance == 1 ? not_a_number : (result.accuracy - by_chance) / (1 - by_chance);
    return result;
}

}  // namespace albedo::train
