// Partial least squares, for values and for classes.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "train/algebra.hpp"
#include "train/steps.hpp"

namespace albedo::train {
namespace {

/// A row of each for each component.
struct Factors {
    Matrix rotations;
    Matrix responses;
    Matrix scores;
};

/// PLS2 on centred, unscaled data, by Dayal and MacGregor's kernel algorithm, which deflates only Y'X.
Factors factorise(const Matrix& x, const Matrix& targets, Index most) {
    Factors found{Matrix::Zero(most, x.cols()), Matrix::Zero(most, targets.cols()),
                  Matrix::Zero(most, x.rows())};
    Matrix loadings = found.rotations;
    Matrix covariance = targets.transpose() * x;
    const double rounding = 1e-24 * x.squaredNorm();
    for (Index k = 0; k < most; ++k) {
        const Matrix leading = principal_components(covariance, 1).loadings;
        if (leading.rows() == 0) break;
        const Row weight = leading;
        const Row rotation =
            weight - Row(weight * loadings.topRows(k).transpose()) * found.rotations.topRows(k);
        const Row score = rotation * x.transpose();
        const double variance = score.squaredNorm();
        if (!(variance > rounding)) break;
        found.rotations.row(k) = rotation;
        found.scores.row(k) = score;
        loadings.row(k) = Row(score * x) / variance;
        found.responses.row(k) = Row(rotation * covariance.transpose()) / variance;
        covariance -= variance * found.responses.row(k).transpose().lazyProduct(loadings.row(k));
    }
    return found;
}

struct Threshold {
    double place;
    double slope;  ///< Of the log odds there.
};

/// Where normal distributions of a class's own outputs and of the others' are equally dense, between their
/// means.
Threshold gaussian_threshold(const Eigen::ArrayXd& outputs, const Eigen::ArrayXd& own) {
    const auto fit = [&](const Eigen::ArrayXd& member) {
        const double mean = (outputs * member).sum() / member.sum();
        return std::pair(
            mean, ((outputs - mean).square() * member).sum() / std::max(member.sum() - 1, 1.0) + 1e-12);
    };
    const auto inside = fit(own);
    const auto outside = fit(1 - own);
    const auto surprise = [](std::pair<double, double> normal, double at) {
        return std::pow(at - normal.first, 2) / normal.second + std::log(normal.second);
    };
    double low = outside.first;
    double high = inside.first;
    for (int halving = 0; halving < 50; ++halving) {
        const double middle = (low + high) / 2;
        (surprise(inside, middle) > surprise(outside, middle) ? low : high) = middle;
    }
    return {low, (inside.first - low) / inside.second + (low - outside.first) / outside.second};
}

void pls(std::span<const Step> steps, const Samples& samples, Jury& jury) {
    const Row centre = column_means(samples.x);
    const Matrix targets = samples.targets();
    const Factors found =
        factorise(samples.x.rowwise() - centre, centred(targets), greatest(steps, "components"));
    if (steps.size() > 1) jury.share(affine(found.rotations, -centre * found.rotations.transpose()));
    for (std::size_t index = 0; const Step& step : steps) {
        Matrix weights = found.responses.transpose();
        weights.rightCols(weights.cols() - step.count("components")).setZero();
        Row bias = column_means(targets);
        if (!samples.regression() && step.word("decide") == "gaussian") {
            const Matrix outputs = weights * found.scores;
            for (Index k = 0; k < bias.size(); ++k) {
                const auto [place, slope] = gaussian_threshold(outputs.row(k).transpose(), targets.col(k));
                weights.row(k) *= slope;
                bias(k) = -slope * place;
            }
        }
        if (steps.size() == 1) {
            weights = weights * found.rotations;
            bias -= centre * weights.transpose();
        }
        jury.judge(index++, affine(weights, bias));
    }
}

std::string object_to_pls(const Step& step, const Samples& samples) {
    if (step.use == "pls" && !samples.regression()) return "it predicts a value; for classes, use pls-da";
    const Index most = std::min(samples.x.cols(), samples.x.rows() - 1);
    return step.count("components") > most ? fmt::format("the data supports {} components at most", most)
                                           : "";
}

}  // namespace

Kinds pls_kinds() {
    const Setting components{"components", up_to(40), 1, 1000};
    return {
        {"pls-da",
         for_classes,
         {components, one_of("decide", {"largest", "gaussian"})},
         object_to_pls,
         nullptr,
         pls},
        {"pls", 0, {components}, object_to_pls, nullptr, pls},
    };
}

}  // namespace albedo::train
