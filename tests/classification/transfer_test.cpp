#include <cmath>
#include <numeric>
#include <random>

#include <Eigen/Cholesky>
#include <fmt/core.h>

#include "support/support.hpp"
#include "train/window_regression.hpp"

namespace albedo::test {
namespace {

/// Mixtures of three bands, as an instrument with that gain, shift and spacing of points sees them.
Table mixtures(const std::string& instrument, double gain, double shift_nm, double step_nm) {
    Table table{.quantity = Quantity::absorbance};
    table.axis.unit = AxisUnit::nanometre;
    for (int point = 0; point * step_nm <= 300; ++point) table.axis.values.push_back(1000 + point * step_nm);
    table.columns = {Column{"id"}, Column{"protein"}, Column{"grade"}, Column{"instrument"}};
    std::mt19937 random(1);
    for (int row = 0; row < 60; ++row) {
        std::array<double, 3> shares{};
        for (double& share : shares) share = static_cast<double>(random() % 1000) / 1000;
        for (const double nm : table.axis.values) {
            double value = (gain - 1) * nm / 1000;
            for (std::size_t band = 0; band < 3; ++band)
                value +=
                    gain * shares.at(band) *
                    std::exp(-std::pow((nm + shift_nm - 1100 - 45.0 * static_cast<double>(band)) / 30, 2));
            table.spectra.push_back(value);
        }
        const std::array cells{fmt::format("s{}", row), fmt::format("{}", 10 * shares[1]),
                               std::string(shares[1] > 0.5 ? "high" : "low"), instrument};
        for (std::size_t column = 0; column < cells.size(); ++column)
            table.columns[column].cells.push_back(cells.at(column));
    }
    return table;
}

}  // namespace

TEST_CASE("a regression predicts a value, names what it cannot use, and is not taken for a classifier") {
    Table table = mixtures("A", 1, 0, 3);
    const Model model = Model::train(table, {.recipe = "pls", .test = "every:3", .value = "protein"});
    CHECK(model.info().rmsep < 1e-6);
    CHECK(model.info().test_rows == 20);
    CHECK(model.predict(table).table().numbers("value")[7] == Approx(table.numbers("protein")[7]));
    CHECK(Model::train(table, {.value = "protein"}).info().rmsecv < 1e-3);
    CHECK_FAILS(model.evaluate(table, "grade"), usage, "--value");
    CHECK_FAILS(Model::train(table, {.recipe = "lda", .value = "protein"}), training, "use pls");
    CHECK_FAILS(Model::train(table, {.label = "grade", .recipe = "pls"}), training, "use pls-da");

    table.spectra[5] = std::nan("");
    CHECK(model.predict(table).rows[0].label == "invalid");
    CHECK(model.evaluate_values(table, "protein").invalid == 1);
    table.columns[1].cells[4] = "<0.1";
    CHECK_FAILS(Model::train(table, {.value = "protein"}), training, "row 5 has '<0.1'");
}

TEST_CASE("each window's weights solve its own ridge regression, and a flat one changes nothing") {
    using namespace train;
    constexpr double pull = 1e-3;
    const Index points = GENERATE(3, 11, 29);
    const Index window = std::min<Index>(points, 11);
    std::mt19937 random(1);
    const auto noise = [&](Index rows) {
        return Matrix(Matrix::NullaryExpr(rows, points, [&] { return std::normal_distribution()(random); }));
    };
    const Matrix own = noise(8);
    const Matrix other = noise(8);
    const Matrix fresh = noise(2);
    const Matrix mapped = applied(WindowRegression(own, other).fit(pull), fresh);
    for (Index point = 0; point < points; ++point) {
        const Index first = std::clamp<Index>(point - window / 2, 0, points - window);
        const Matrix x = other.middleCols(first, window);
        const Matrix product = x.transpose() * x + pull * x.squaredNorm() * Matrix::Identity(window, window);
        const Matrix weights = product.llt().solve(x.transpose() * (own - other).col(point));
        CHECK((fresh.col(point) + fresh.middleCols(first, window) * weights - mapped.col(point)).norm() <
              1e-10);
    }
    CHECK(applied(WindowRegression(own, 0 * other).fit(pull), fresh) == fresh);
}

TEST_CASE("piecewise standardisation undoes a gain and a shift, on other points, with samples paired by id") {
    const Sandbox sandbox;
    const Table own = mixtures("A", 1, 0, 3);
    const Table other = mixtures("B", 1.2, 4, 2);
    const Model model = Model::train(own, {.recipe = "pls", .value = "protein"});
    const std::vector<std::size_t> chosen = choose_transfer_samples(own, 8);
    const std::vector<std::size_t> reversed(chosen.rbegin(), chosen.rend());

    const Transfer best = model.transfer(own.select(chosen), other.select(reversed));
    CHECK(best.method == "pds");
    best.model.save(sandbox / "b.model");
    const ValueErrors errors = Model::load(sandbox / "b.model").evaluate_values(other, "protein");
    CHECK(errors.rmsep < 0.01);
    CHECK(errors.warnings.empty());
    CHECK(model.transfer(own.select(chosen), other.select(chosen), {"offset"})
              .model.evaluate_values(other, "protein")
              .rmsep > 0.3);

    const Model classifier = Model::train(own, {.label = "grade", .recipe = "lda"});
    CHECK(classifier.transfer(own.select(chosen), other.select(chosen))
              .model.evaluate(other, "grade")
              .accuracy == classifier.evaluate(own, "grade").accuracy);
    CHECK_FAILS(model.transfer(own.select({0, 1, 2}), other.select({0, 1, 3})), mismatch,
                "'s2' is not in both");
    CHECK_FAILS(model.transfer(own.select({0, 1, 2}), other), mismatch, "3 and 60 rows");
}

}  // namespace albedo::test
