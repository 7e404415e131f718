// The linear models: PLS regression, PLS-DA and LDA.
#include <algorithm>
#include <cmath>
#include <numeric>

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <fmt/core.h>

#include "train/steps.hpp"

namespace albedo::train {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Scores = (x - centre) * weights + bias
Node linear_node(const MatrixXd& weights, const Row& centre, const Row& bias) {
    return make_node(
        schema::AffineT{.weights = flatten(weights.transpose()), .bias = flatten(bias - centre * weights)},
        weights.cols());
}

MatrixXd one_hot(const Samples& samples) {
    MatrixXd targets = MatrixXd::Zero(samples.x.rows(), samples.class_count);
    for (Index row = 0; row < targets.rows(); ++row) targets(row, samples.classes[row]) = 1;
    return targets;
}

std::string needs_classes(const Step& /*step*/, const Samples& samples) {
    return samples.values.empty() ? "" : "it predicts classes; for a value, use pls";
}

std::string object_to_pls(const Step& step, const Samples& samples) {
    if (step.use == "pls" && samples.values.empty()) return "it predicts a value; for classes, use pls-da";
    if (step.use != "pls" && !samples.values.empty()) return needs_classes(step, samples);
    const Index most = std::min(samples.x.cols(), samples.x.rows() - 1);
    return step.count("components") > most ? fmt::format("the data supports {} components at most", most)
                                           : "";
}

/// PLS2 on centred, unscaled data, by Dayal and MacGregor's kernel algorithm, which deflates only X'Y.
std::vector<Node> pls(std::span<const Step> steps, const Samples& samples) {
    const Row centre = samples.x.colwise().mean();
    const Matrix x = samples.x.rowwise() - centre;
    const MatrixXd targets =
        samples.values.empty() ? one_hot(samples) : VectorXd::Map(samples.values.data(), x.rows());
    const Index most = std::ranges::max(steps, {}, [](const Step& step) {
                           return step.count("components");
                       }).count("components");

    MatrixXd covariance = x.transpose() * targets;
    MatrixXd rotations = MatrixXd::Zero(x.cols(), most);
    MatrixXd loadings = rotations;
    MatrixXd responses = MatrixXd::Zero(most, targets.cols());
    const double rounding = 1e-24 * x.squaredNorm();
    for (Index k = 0; k < most; ++k) {
        const Eigen::SelfAdjointEigenSolver<MatrixXd> eigen(covariance.transpose() * covariance);
        const VectorXd weight = (covariance * eigen.eigenvectors().rightCols<1>()).normalized();
        const VectorXd rotation =
            weight - rotations.leftCols(k) * (loadings.leftCols(k).transpose() * weight);
        const VectorXd score = x * rotation;
        const double variance = score.squaredNorm();
        if (!(variance > rounding)) break;
        rotations.col(k) = rotation;
        loadings.col(k) = x.transpose() * score / variance;
        responses.row(k) = rotation.transpose() * covariance / variance;
        covariance -= variance * loadings.col(k) * responses.row(k);
    }

    std::vector<Node> nodes;
    for (const Step& step : steps) {
        const Index components = step.count("components");
        nodes.push_back(linear_node(rotations.leftCols(components) * responses.topRows(components), centre,
                                    targets.colwise().mean()));
    }
    return nodes;
}

/// The pooled covariance gets `shrinkage` times its own diagonal added, so the columns' units do not matter.
std::vector<Node> lda(std::span<const Step> steps, const Samples& samples) {
    const MatrixXd targets = one_hot(samples);
    const Row counts = targets.colwise().sum();
    const Row centre = samples.x.colwise().mean();
    Matrix within = samples.x.rowwise() - centre;
    const Matrix means = counts.cwiseMax(1).cwiseInverse().asDiagonal() * (targets.transpose() * within);
    const Row total = within.colwise().norm();
    for (Index row = 0; row < within.rows(); ++row) within.row(row) -= means.row(samples.classes[row]);

    const double freedom =
        std::max<double>(static_cast<double>(within.rows() - (counts.array() > 0).count()), 1);
    const Row spread = within.colwise().norm().cwiseMax(1e-6 * total);
    const Row factor = (spread.array() > 1e-10 * centre.array().abs()).select(spread.cwiseInverse(), 0.0);
    within *= factor.asDiagonal();
    const MatrixXd directions = factor.asDiagonal() * means.transpose();

    // With more columns than rows, Woodbury's identity gives the same answer from the smaller product.
    const bool wide = within.cols() > within.rows();
    const Index size = std::min(within.rows(), within.cols());
    MatrixXd product = MatrixXd::Zero(size, size);
    if (wide)
        product.selfadjointView<Eigen::Lower>().rankUpdate(within);
    else
        product.selfadjointView<Eigen::Lower>().rankUpdate(within.transpose());

    // A class that a fold lacks can never win.
    const Row log_priors = (counts.array() > 0).select((counts / counts.sum()).array().log(), -1e30);
    std::vector<Node> nodes;
    for (const Step& step : steps) {
        const double shrinkage = step.number("shrinkage");
        const Eigen::LLT<MatrixXd> cholesky(product + shrinkage * MatrixXd::Identity(size, size));
        const MatrixXd solved =
            wide ? MatrixXd((directions - within.transpose() * cholesky.solve(within * directions)) /
                            shrinkage)
                 : cholesky.solve(directions);
        const Row distances = freedom * solved.cwiseProduct(directions).colwise().sum();
        nodes.push_back(
            linear_node(freedom * factor.asDiagonal() * solved, centre, log_priors - distances / 2));
    }
    return nodes;
}

}  // namespace

// Defaults run from the simplest model on, since the first of equally good ones is chosen.
std::vector<Kind> discriminant_kinds() {
    std::vector<double> components(40);
    std::iota(components.begin(), components.end(), 1);
    return {
        {"pls-da", {{"components", components, 1, 1000}}, object_to_pls, nullptr, pls},
        {"pls", {{"components", components, 1, 1000}}, object_to_pls, nullptr, pls},
        {"lda",
         {{"shrinkage", {1e-1, 1e-2, 1e-3, 1e-4, 1e-6, 1e-8}, 1e-10, 1e6, false}},
         needs_classes,
         nullptr,
         lda},
    };
}

}  // namespace albedo::train
