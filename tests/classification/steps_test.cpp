#include "train/steps.hpp"

#include <cmath>

#include "support/support.hpp"
#include "train/algebra.hpp"
#include "train/fitting.hpp"
#include "train/splits.hpp"
#include "train/steps/genetic.hpp"

namespace albedo::test {
namespace {

using namespace train;

Axis axis_of(int points) {
    return {AxisUnit::nanometre, flatten(Row::LinSpaced(points, 500, 500 + points - 1))};
}

Matrix transformed(const Step& step, const Matrix& x) {
    return transform(step, {x, axis_of(static_cast<int>(x.cols()))}).output.x;
}

Matrix own_scores(const std::string& step, const Samples& samples) {
    return applied(fit(parse_recipe("[[step]]\n" + step).routes.at(0).pipelines.at(0), samples).whole(),
                   samples.x);
}

/// Each is a wave of its own frequency.
Matrix waves(int rows, int columns) {
    Matrix x(rows, columns);
    for (int i = 0; i < x.size(); ++i) x.data()[i] = std::sin(0.7 * i * i);
    return x;
}

}  // namespace

TEST_CASE(
    "Savitzky-Golay has the published weights, and differentiates a polynomial exactly up to the ends") {
    Matrix impulse = Matrix::Zero(1, 21);
    impulse(10) = 35;
    const std::vector<double> smooth =
        flatten(transformed({"savitzky-golay", {{"window", 5}, {"order", 2}, {"derivative", 0}}}, impulse));
    CHECK(rms_difference(std::span(smooth).subspan(8, 5), std::vector<double>{-3, 12, 17, 12, -3}) < 1e-12);

    Matrix cubic(1, 30);
    for (int i = 0; i < 30; ++i) cubic(i) = i * i * i;
    const Matrix second =
        transformed({"savitzky-golay", {{"window", 11}, {"order", 3}, {"derivative", 2}}}, cubic);
    for (int i = 0; i < 30; ++i) CHECK(second(i) == Approx(6 * i).margin(1e-8));
}

TEST_CASE("MSC and SNV remove an offset and a gain") {
    Matrix x(2, 4);
    x << 1, 2, 4, 5, 13, 16, 22, 25;
    CHECK(rms_difference(flatten(transformed({"msc"}, x)), std::vector<double>{7, 9, 13, 15, 7, 9, 13, 15}) <
          1e-12);
    const double unit = 1 / std::sqrt(2.5);
    CHECK(rms_difference(flatten(transformed({"snv"}, x).row(1)),
                         std::vector{-2 * unit, -unit, unit, 2 * unit}) < 1e-12);
}

TEST_CASE("PLS with all of its components fits the classes exactly, as least squares does") {
    const Samples samples{waves(6, 9), Axis(), {0, 1, 2, 0, 1, 2}, 3};
    const Matrix scores = own_scores("use = 'pls-da'\ncomponents = 5", samples);
    for (int row = 0; row < 6; ++row)
        for (int column = 0; column < 3; ++column)
            CHECK(scores(row, column) == Approx(row % 3 == column ? 1 : 0).margin(1e-9));
}

TEST_CASE("LDA gives the log odds of two normal classes") {
    Matrix x(4, 1);
    x << -1, 1, 3, 5;
    // Means 0 and 4 and a pooled variance of 2 give log odds of 2 x - 4.
    const Matrix scores = own_scores("use = 'lda'\nshrinkage = 1e-10", {x, {}, {0, 0, 1, 1}, 2});
    for (int row = 0; row < 4; ++row) CHECK(scores(row, 1) - scores(row, 0) == Approx(2 * x(row) - 4));
}

TEST_CASE("LDA is the same for wide data, for any units, and with constant columns") {
    const std::vector<int> classes{0, 1, 2, 0, 1, 2, 0, 1};
    const Matrix narrow = waves(8, 6);
    Matrix wide = Matrix::Constant(8, 12, 0.1);
    for (int i = 0; i < narrow.size(); ++i) wide(i / 6, i % 6) = narrow.data()[i] * std::pow(100, i % 6);
    const std::string lda = "use = 'lda'\nshrinkage = 0.01";
    CHECK(rms_difference(flatten(own_scores(lda, {narrow, {}, classes, 3})),
                         flatten(own_scores(lda, {wide, {}, classes, 3}))) < 1e-8);
}

TEST_CASE("a recipe's lists become choices, and its faults are named") {
    const Recipe recipe = parse_recipe(
        "[[step]]\nuse = 'savitzky-golay'\nwindow = [5, 7]\nderivative = [0, 1, 2]\n[[step]]\nuse = "
        "'lda'\nshrinkage = 1");
    const std::vector<Pipeline>& pipelines = recipe.routes.at(0).pipelines;
    CHECK(pipelines.size() == 6);
    CHECK(parse_recipe(recipe_text(pipelines[5])).routes.at(0).pipelines.at(0) == pipelines[5]);

    CHECK_FAILS(parse_recipe("[[step]]\nuse = 'lda'\nshrink = 1"), format,
                "line 3: lda has no setting 'shrink'");
    CHECK_FAILS(parse_recipe("[[step]]\nuse = 'pls-da'\ncomponents = 2.5"), format, "whole number");
    CHECK_FAILS(parse_recipe("[[step]]\nuse = 'snv'"), format, "must be a classifier");
    CHECK_FAILS(parse_recipe("[[step]]\nuse = 'svn'"), format, "no step 'svn'");
    CHECK_FAILS(parse_recipe("[[step]\n"), format, "line 1");
    CHECK_FAILS(load_recipe("best"), usage, "auto, chickpea, lda, medicago, pls, pls-da, sweet-corn");
    CHECK_FAILS(parse_recipe("step = ['a']\nparts.a.steps = ['a']"), format, "uses itself");
    CHECK_FAILS(parse_recipe("step = ['a']"), format, "no 'a' under [parts]");
    CHECK_FAILS(parse_recipe("[[step]]\nuse = 'svm'\nkernel = 'round'"), format, "one of: rbf, linear");
    CHECK_FAILS(parse_recipe("[[step]]\nuse = 'none'"), format, "not 'none'");
    CHECK_FAILS(parse_recipe("keep = 'knn'\n[[step]]\nuse = 'lda'"), usage, "nothing called 'knn'");
}

TEST_CASE("a range is searched by seeded draws") {
    const std::string text = "[[step]]\nuse = 'svm'\ncost = { from = 0.1, to = 10, log = true }\ntries = 200";
    const std::vector<Pipeline> drawn = parse_recipe(text).routes.at(0).pipelines;
    CHECK(drawn == parse_recipe(text).routes.at(0).pipelines);
    const auto below = [&](double cost) {
        return std::ranges::count_if(drawn,
                                     [&](const Pipeline& each) { return each[0].number("cost") < cost; });
    };
    CHECK(below(0.1) == 0);
    CHECK(below(1) == Approx(100).margin(20));
    CHECK(below(10.01) == 200);
}

TEST_CASE("a class that has no row in a fold never wins there") {
    const auto step = GENERATE("lda", "qda", "svm", "knn", "simca", "naive-bayes", "logistic", "xgboost",
                               "pls-da", "spectral-angle");
    const std::string use = std::string("use = '") + step + "'";
    CHECK(std::ranges::count(winners(own_scores(use, {waves(8, 4), Axis(), {0, 2, 0, 2, 0, 2, 0, 2}, 3})),
                             1) == 0);
    CHECK(winners(own_scores(use, {waves(4, 4), Axis(), {1, 1, 1, 1}, 3})) == Indices(4, 1));
}

TEST_CASE("a stack gives its training rows the output of members that have not seen them") {
    Samples samples{waves(60, 5), Axis(), {}, 2, {}, counting(60)};
    for (int row = 0; row < 60; ++row) samples.classes.push_back(row % 2);
    const Recipe recipe =
        parse_recipe("step = [{ use = 'stack', members = [{ use = 'knn', k = 1 }] }, { use = 'lda' }]");
    const auto [done, output] = transform(recipe.routes[0].pipelines[0][0], samples);
    CHECK(loss(applied(done.graph, samples.x), samples) == 0);
    CHECK(loss(output.x, samples) > 15);
}

TEST_CASE("the genetic search's errors, from shared products, are those of least squares in each fold") {
    Samples samples{waves(40, 6), Axis(), Indices(40), 1, flatten(waves(41, 6).col(2).tail(40)),
                    counting(40)};
    const Indices columns{0, 3, 4};
    double total = 0;
    for (const Split& split : folds(samples, 5)) {
        const Pipeline least_squares{{"pls", {{"components", 3}}}};
        const Samples part = samples.with(columns_of(samples.x, columns), Axis());
        const Samples held_out = part.select(split.held_out);
        total += loss(applied(fit(least_squares, part.select(split.training)).whole(), held_out.x), held_out);
    }
    CHECK(SubsetErrors(samples, 5)(columns) == Approx(std::sqrt(total / 40)).epsilon(1e-8));
}

}  // namespace albedo::test
