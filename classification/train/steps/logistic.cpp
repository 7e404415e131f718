// Multinomial logistic regression on z-scores, with an elastic net: the mean log loss plus
// penalty * (alpha * |w|_1 + (1 - alpha) * |w|^2 / 2).
#include <algorithm>
#include <cmath>

#include "train/algebra.hpp"
#include "train/steps.hpp"

namespace albedo::train {
namespace {

using Array = Eigen::Array<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// The last column of `x` is all ones, and goes unpunished. Weights have a row for each class.
class LogLoss {
public:
    LogLoss(const Matrix& x, const Samples& samples) : x_(x), classes_(samples.classes) {}

    double operator()(const Array& weights) {
        errors_.noalias() = weights.matrix() * x_.transpose();
        const Row highest = errors_.colwise().maxCoeff();
        errors_.rowwise() -= highest;
        double total = 0;
        for (Index row = 0; row < x_.rows(); ++row) total -= errors_(classes_[row], row);
        const std::span all(errors_.data(), static_cast<std::size_t>(errors_.size()));
        predict::decay(all, 1, all);
        const Row sums = errors_.colwise().sum();
        errors_ *= sums.cwiseInverse().asDiagonal();
        for (Index row = 0; row < x_.rows(); ++row) errors_(classes_[row], row) -= 1;
        return (total + sums.array().log().sum()) / static_cast<double>(x_.rows());
    }

    /// At the weights last given.
    Array gradient() const { return Matrix(errors_ * x_) / static_cast<double>(x_.rows()); }

private:
    const Matrix& x_;
    const Indices& classes_;
    Matrix errors_;
};

/// Accelerated proximal gradient descent, with each column's step scaled by its variance, a step size that
/// adapts, and a restart whenever the momentum runs uphill.
Array minimise(const Matrix& x, const Samples& samples, double penalty, double alpha) {
    LogLoss loss(x, samples);
    Array weights = Array::Zero(samples.class_count, x.cols());
    Array punished = Array::Constant(weights.rows(), weights.cols(), penalty);
    punished.rightCols(1) = 0;
    const Array variances = column_means(x.cwiseAbs2()).replicate(weights.rows(), 1).array() + 1e-12;
    Array ahead = weights;
    double curvature = 0.5;
    for (int round = 0, since_restart = 0; round < 1000; ++round) {
        const double here = loss(ahead);
        const Array gradient = loss.gradient();
        Array next;
        for (curvature *= 0.8; curvature < 1e9; curvature *= 2) {
            const Array pulled = curvature * variances * ahead - gradient;
            next = pulled.sign() * (pulled.abs() - alpha * punished).max(0) /
                   (curvature * variances + (1 - alpha) * punished);
            const Array move = next - ahead;
            if (loss(next) <= here + (move * (gradient + curvature / 2 * variances * move)).sum() + 1e-14)
                break;
        }
        if (next.size() == 0) break;
        const double slope = curvature * std::sqrt((variances * (next - ahead).square()).sum());
        since_restart = (variances * (ahead - next) * (next - weights)).sum() > 0 ? 0 : since_restart + 1;
        ahead = next + since_restart / (since_restart + 3.0) * (next - weights);
        weights = next;
        if (slope < 2e-5) break;
    }
    return weights;
}

void logistic(std::span<const Step> steps, const Samples& samples, Jury& jury) {
    const Row factor = inverse_deviations(samples.x);
    const Matrix scores = centred(samples.x) * factor.asDiagonal();
    // Without the lasso's part the solution is the same in principal components, and found much sooner.
    const bool ridge = steps.front().use == "logistic";
    const Matrix rotation = ridge ? principal_components(scores, scores.cols()).loadings : Matrix();
    const Index size = ridge ? rotation.rows() : scores.cols();
    Matrix x = Matrix::Ones(scores.rows(), size + 1);
    x.leftCols(size) = ridge ? Matrix(scores * rotation.transpose()) : scores;

    jury.share(scaling(column_means(samples.x), factor));
    for (std::size_t index = 0; const Step& step : steps) {
        const Matrix found = minimise(x, samples, step.number("penalty"), ridge ? 0 : step.number("alpha"));
        const Matrix weights = found.leftCols(size);
        jury.judge(index++,
                   affine(ridge ? Matrix(weights * rotation) : weights, found.col(size).transpose()));
    }
}

}  // namespace

Kinds logistic_kinds() {
    return {
        {"logistic", for_classes, {{"penalty", {1e-4}, 1e-10, 1e6, false}}, nullptr, nullptr, logistic},
        {"elastic-net",
         for_classes,
         {{"penalty", {1e-1, 1e-2, 1e-3}, 1e-10, 1e6, false}, {"alpha", {0.5}, 0, 1, false}},
         nullptr,
         nullptr,
         logistic},
    };
}

}  // namespace albedo::train
