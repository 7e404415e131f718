// Normal classes with one covariance, or each with its own. Either gets `shrinkage` times the pooled
// variances added, so the columns' units do not matter.
#include <algorithm>
#include <cmath>

#include <Eigen/Cholesky>

#include "core/fail.hpp"
#include "train/algebra.hpp"
#include "train/steps.hpp"

namespace albedo::train {
namespace {

/// The rows less their class's mean, and those means less the centre, both times a factor that gives each
/// column of the former a length of 1.
struct Scatter {
    explicit Scatter(const Samples& samples)
        : centre(column_means(samples.x)),
          within(samples.x.rowwise() - centre),
          means(samples.class_count, centre.size()),
          freedom(static_cast<double>(std::max<Index>(within.rows() - samples.class_count, 1))) {
        const auto lengths = [&] {
            return Row((column_means(within.cwiseAbs2()) * within.rows()).cwiseSqrt());
        };
        const Row total = lengths();
        for (Index k = 0; const Indices& rows : samples.rows_by_class())
            means.row(k++) = column_means(rows_of(within, rows));
        for (Index row = 0; row < within.rows(); ++row) within.row(row) -= means.row(samples.classes[row]);
        const Row spread = lengths().cwiseMax(1e-6 * total);
        factor = (spread.array() > 1e-10 * centre.array().abs()).select(spread.cwiseInverse(), 0.0);
        within *= factor.asDiagonal();
        means *= factor.asDiagonal();
    }

    Row centre;
    Matrix within;
    Matrix means;
    double freedom;
    Row factor;
};

void lda(std::span<const Step> steps, const Samples& samples, Jury& jury) {
    const Scatter scatter(samples);
    const Matrix& within = scatter.within;
    // With more columns than rows, Woodbury's identity gives the same answer from the smaller product.
    const bool wide = within.cols() > within.rows();
    const Matrix product = wide ? row_products(within) : column_products(within);
    const Matrix right = wide ? Matrix(scatter.means * within.transpose()) : scatter.means;
    for (std::size_t index = 0; const Step& step : steps) {
        const double shrinkage = step.number("shrinkage");
        Matrix shrunk = product;
        shrunk.diagonal().array() += shrinkage;
        Matrix solved = right;
        if (!solve_positive(shrunk, solved))
            fail(ErrorCode::training, "lda needs a shrinkage above {} here", shrinkage);
        if (wide) solved = (scatter.means - solved * within) / shrinkage;
        const Row distances =
            scatter.freedom * solved.cwiseProduct(scatter.means).rowwise().sum().transpose();
        const Matrix weights = scatter.freedom * solved * scatter.factor.asDiagonal();
        jury.judge(index++, affine(weights, samples.log_priors() - distances / 2 -
                                                scatter.centre * weights.transpose()));
    }
}

/// The inverse of the Cholesky factor, which turns that covariance into the identity.
Matrix whitening_of(const Matrix& covariance, double added) {
    const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(covariance.rows(), covariance.rows());
    return Eigen::MatrixXd(
        Eigen::LLT<Eigen::MatrixXd>(covariance + added * identity).matrixL().solve(identity));
}

/// Makes distances those that LDA goes by. Many columns are first cut to their principal components.
Transformation whiten(const Step& step, const Samples& samples) {
    const Scatter scatter(samples);
    const Index most = step.count("components");
    const Matrix basis =
        samples.x.cols() > most
            ? principal_components(centred(samples.x) * scatter.factor.asDiagonal(), most).loadings
            : Matrix();
    const bool cut = basis.size() > 0;
    Matrix weights =
        whitening_of(column_products(cut ? Matrix(scatter.within * basis.transpose()) : scatter.within),
                     step.number("shrinkage"));
    if (cut) weights = weights * basis;
    weights *= (std::sqrt(scatter.freedom) * scatter.factor).asDiagonal();
    return {affine(weights, -scatter.centre * weights.transpose()), Axis()};
}

/// Whitens the input for each class, squares that, and sums it.
void qda(std::span<const Step> steps, const Samples& samples, Jury& jury) {
    const Scatter scatter(samples);
    const Index size = samples.x.cols();
    const Index classes = samples.class_count;
    std::vector<Matrix> covariances;
    for (const Indices& rows : samples.rows_by_class())
        covariances.emplace_back(column_products(rows_of(scatter.within, rows)) /
                                 std::max(static_cast<double>(rows.size()) - 1, 1.0));
    schema::ResampleT sums{.weights = std::vector(classes * size, -0.5)};
    for (const int source : counting(classes * size)) sums.sources.push_back(source);

    jury.share(scaling(scatter.centre, scatter.factor));
    for (std::size_t index = 0; const Step& step : steps) {
        Matrix weights(classes * size, size);
        Row bias(classes * size);
        Row constants = samples.log_priors();
        for (Index k = 0; k < classes; ++k) {
            const Matrix whitening = whitening_of(covariances[k], step.number("shrinkage") / scatter.freedom);
            weights.middleRows(k * size, size) = whitening;
            bias.segment(k * size, size) = -scatter.means.row(k) * whitening.transpose();
            constants(k) += whitening.diagonal().array().log().sum();
        }
        jury.judge(index++, affine(weights, bias) |
                                graph_of(schema::KernelT{.gamma = 1, .degree = 2}, bias.size()) |
                                graph_of(sums, classes) | scaling(-constants, Row::Ones(classes)));
    }
}

std::string object_to_qda(const Step& /*step*/, const Samples& samples) {
    return samples.x.cols() > 100 ? "it takes 100 columns at most; put pca or a selection before it" : "";
}

}  // namespace

Kinds discriminant_kinds() {
    return {
        {"lda",
         for_classes,
         {{"shrinkage", {1e-1, 1e-2, 1e-3, 1e-4, 1e-6, 1e-8}, 1e-10, 1e6, false}},
         nullptr,
         nullptr,
         lda},
        {"qda",
         for_classes,
         {{"shrinkage", {1, 1e-1, 1e-2, 1e-3, 1e-5}, 1e-10, 1e6, false}},
         object_to_qda,
         nullptr,
         qda},
        {"whiten",
         for_classes | mixing,
         {{"shrinkage", {1e-4}, 1e-10, 1e6, false}, {"components", {200}, 1, 2000}},
         nullptr,
         whiten},
    };
}

}  // namespace albedo::train
