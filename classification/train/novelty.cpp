#include "train/novelty.hpp"

#include <algorithm>
#include <random>

#include <Eigen/Eigenvalues>
#include <Eigen/QR>

#include "core/statistics.hpp"
#include "train/steps.hpp"

namespace albedo::train {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

constexpr Index most_components = 10;

/// An orthonormal basis near the leading principal components, by subspace iteration from a fixed start.
MatrixXd leading_subspace(const Matrix& x, Index size) {
    std::mt19937 random(1);
    MatrixXd basis =
        MatrixXd::NullaryExpr(x.cols(), size, [&] { return static_cast<double>(random() % 2001) - 1000; });
    for (int round = 0; round < 4; ++round)
        basis = MatrixXd(x.transpose() * (x * basis)).householderQr().householderQ() *
                MatrixXd::Identity(x.cols(), size);
    return basis;
}

}  // namespace

Novelty fit_novelty(const Matrix& x, bool to_unit_deviation) {
    Node scale = fit_scale(x, to_unit_deviation);
    const Matrix centred = apply(scale, x);
    const Index wanted = std::min({most_components, x.cols() / 2, x.rows() / 5});
    const MatrixXd basis = leading_subspace(centred, std::min(wanted + 5, x.cols()));
    const MatrixXd scores = centred * basis;
    const Eigen::SelfAdjointEigenSolver<MatrixXd> eigen(scores.transpose() * scores /
                                                        static_cast<double>(x.rows()));
    // What is left outside the plane must be more than rounding, or its limit would mean nothing.
    const Index real = (eigen.eigenvalues().array() > 1e-9 * eigen.eigenvalues().maxCoeff()).count();
    const Index kept = std::clamp<Index>(real - 1, 0, wanted);
    return {std::move(scale),
            make_node(schema::DistancesT{.loadings = flatten(
                                             (basis * eigen.eigenvectors().rightCols(kept)).transpose()),
                                         .variances = flatten(eigen.eigenvalues().tail(kept))},
                      2)};
}

std::vector<double> novelty_limits(const Matrix& held_out_distances) {
    std::vector<double> limits;
    for (const auto column : held_out_distances.colwise())
        limits.push_back(2 * quantile(flatten(column), 0.99));
    return limits;
}

}  // namespace albedo::train
