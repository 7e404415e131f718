#include "train/steps.hpp"

#include <cmath>

#include "support/support.hpp"
#include "train/search.hpp"

namespace albedo::test {
namespace {

using namespace train;

Axis axis_of(int points) {
    return {AxisUnit::nanometre, flatten(Row::LinSpaced(points, 500, 500 + points - 1))};
}

Matrix transformed(const Step& step, const Matrix& x) {
    return apply(kind_named(step.use).transform(step, {x, axis_of(static_cast<int>(x.cols()))}).node.value(),
                 x);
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
    const Matrix scores = fit({{"pls-da", {{"components", 5}}}}, samples).scores(samples.x);
    for (int row = 0; row < 6; ++row)
        for (int column = 0; column < 3; ++column)
            CHECK(scores(row, column) == Approx(row % 3 == column ? 1 : 0).margin(1e-9));
}

TEST_CASE("LDA gives the log odds of two normal classes") {
    Matrix x(4, 1);
    x << -1, 1, 3, 5;
    // Means 0 and 4 and a pooled variance of 2 give log odds of 2 x - 4.
    const Matrix scores = fit({{"lda", {{"shrinkage", 1e-10}}}}, {x, {}, {0, 0, 1, 1}, 2}).scores(x);
    for (int row = 0; row < 4; ++row) CHECK(scores(row, 1) - scores(row, 0) == Approx(2 * x(row) - 4));
}

TEST_CASE("LDA is the same for wide data, for any units, and with constant columns") {
    const std::vector<int> classes{0, 1, 2, 0, 1, 2, 0, 1};
    const Matrix narrow = waves(8, 6);
    Matrix wide = Matrix::Constant(8, 12, 0.1);
    for (int i = 0; i < narrow.size(); ++i) wide(i / 6, i % 6) = narrow.data()[i] * std::pow(100, i % 6);
    const Pipeline lda{{"lda", {{"shrinkage", 0.01}}}};
    CHECK(rms_difference(flatten(fit(lda, {narrow, {}, classes, 3}).scores(narrow)),
                         flatten(fit(lda, {wide, {}, classes, 3}).scores(wide))) < 1e-8);
}

TEST_CASE("a recipe's lists become choices, and its faults are named") {
    const Recipe recipe = parse_recipe(
        "[[step]]\nuse = 'savitzky-golay'\nwindow = [5, 7]\nderivative = [0, 1, 2]\n[[step]]\nuse = "
        "'lda'\nshrinkage = 1");
    CHECK(recipe.places.at(0).size() == 6);
    CHECK(parse_recipe(recipe_text({recipe.places[0][5], recipe.places[1][0]})).places.at(0).at(0).settings ==
          recipe.places[0][5].settings);

    CHECK_FAILS(parse_recipe("[[step]]\nuse = 'lda'\nshrink = 1"), format,
                "line 3: lda has no setting 'shrink'");
    CHECK_FAILS(parse_recipe("[[step]]\nuse = 'pls-da'\ncomponents = 2.5"), format, "whole number");
    CHECK_FAILS(parse_recipe("[[step]]\nuse = 'snv'"), format, "must be a classifier");
    CHECK_FAILS(parse_recipe("[[step]]\nuse = 'svn'"), format, "no step 'svn'");
    CHECK_FAILS(parse_recipe("[[step]\n"), format, "line 1");
    CHECK_FAILS(load_recipe("best"), usage, "auto, lda, pls, pls-da");
}

}  // namespace albedo::test
