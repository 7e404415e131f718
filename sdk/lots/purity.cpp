#include "sdk/lots/purity.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include <Eigen/Dense>
#include <boost/math/special_functions/beta.hpp>

#include "core/statistics.hpp"
#include "core/wilson.hpp"

namespace albedo::lots {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double tail = 0.025;

double total_of(const Counts& counts) {
    return static_cast<double>(std::reduce(counts.begin(), counts.end()));
}

/// The matrix with a row for `unknown`, and the lot's counts as a last row.
MatrixXd all_counts(const Counts& counts, const Confusion& confusion) {
    const Index size = std::ssize(counts);
    MatrixXd all = MatrixXd::Zero(size + 1, size);
    for (Index column = 0; column < size; ++column) {
        for (Index row = 0; row + 1 < size; ++row)
            all(row, column) = static_cast<double>(confusion.at(row).at(column));
        all(size, column) = static_cast<double>(counts[column]);
    }
    all(size - 1, size - 1) = 1;
    return all;
}

/// The likeliest shares, by expectation and maximisation, so none is negative.
VectorXd likeliest(const MatrixXd& rates, const VectorXd& seen) {
    VectorXd shares = VectorXd::Constant(seen.size(), 1.0 / static_cast<double>(seen.size()));
    for (int round = 0; round < 10'000; ++round) {
        const VectorXd expected = (rates.transpose() * shares).cwiseMax(1e-300);
        const VectorXd next = shares.cwiseProduct(
            rates * (expected.array() > 1e-300).select(seen.cwiseQuotient(expected), 0).matrix());
        const bool settled = (next - shares).norm() < 1e-11;
        shares = next;
        if (settled) break;
    }
    return shares / shares.sum();
}

/// One plausible set of true rates behind all the counts. Each row is a Dirichlet draw, before scaling, with
/// one seed more that is yet to be placed. For two classes that makes the limits those of Clopper and
/// Pearson.
struct Draw {
    MatrixXd weights;
    VectorXd spare;

    Draw(const MatrixXd& counts, std::mt19937_64& random) {
        const auto gamma = [&](double shape) {
            return shape > 0 ? std::gamma_distribution(shape)(random) : 0.0;
        };
        weights = counts.unaryExpr(gamma);
        spare = VectorXd::Ones(counts.rows()).unaryExpr(gamma);
        spare[counts.rows() - 2] = 0;
    }

    /// The share of `target` at which the seeds' mean score is the lot's, with the spare seeds placed so as
    /// to make it least or greatest. `others` is the mix of the remaining classes.
    double share(const VectorXd& scores, Index target, const VectorXd& others, bool greatest) const {
        const Index lot = weights.rows() - 1;
        VectorXd placed = VectorXd::Constant(lot + 1, greatest ? scores.minCoeff() : scores.maxCoeff());
        placed[lot] = greatest ? scores.maxCoeff() : scores.minCoeff();
        const VectorXd means = (weights.lazyProduct(scores) + spare.cwiseProduct(placed))
                                   .cwiseQuotient(weights.rowwise().sum() + spare);
        const double rest = others.dot(means.head(lot));
        if (means[target] <= rest) return greatest ? 1 : 0;
        return std::clamp((means[lot] - rest) / (means[target] - rest), 0.0, 1.0);
    }
};

struct Bounds {
    double low;
    double high;
};

/// Each is wrong with the chance `risk`.
Bounds clopper_pearson(double hits, double total, double risk) {
    return {hits > 0 ? boost::math::ibeta_inv(hits, total - hits + 1, risk) : 0,
            hits < total ? boost::math::ibetac_inv(hits + 1, total - hits, risk) : 1};
}

/// The rates against which a Jeffreys mixture of all rates has not won 1/`risk` times the likelihood. By
/// Ville's inequality the true rate ever leaves them with at most that chance.
Bounds confidence_sequence(double hits, double total, double risk) {
    const double misses = total - hits;
    using boost::math::lgamma;
    const double least =
        lgamma(hits + 0.5) + lgamma(misses + 0.5) - lgamma(total + 1) - 2 * lgamma(0.5) + std::log(risk);
    const auto edge = [&](double outside) {
        double inside = hits / total;
        for (int step = 0; step < 45 && inside != outside; ++step) {
            const double rate = (inside + outside) / 2;
            (hits * std::log(rate) + misses * std::log1p(-rate) >= least ? inside : outside) = rate;
        }
        return outside;
    };
    return {edge(0), edge(1)};
}

}  // namespace

Share raw_share(std::size_t count, std::size_t total) {
    if (total == 0) return {not_a_number, 0, 1};
    const auto [low, high] = wilson_interval(count, total);
    return {static_cast<double>(count) / static_cast<double>(total), low, high};
}

std::vector<Share> corrected_shares(const Counts& counts, const Confusion& confusion) {
    constexpr int draws = 2000;
    if (total_of(counts) == 0) return std::vector(counts.size(), Share{not_a_number, 0, 1});
    const Index size = std::ssize(counts);
    const MatrixXd all = all_counts(counts, confusion);
    const MatrixXd rates = all.array().colwise() / all.rowwise().sum().array().max(1);
    const VectorXd shares = likeliest(rates.topRows(size), rates.row(size));
    // Column t gives each label a score whose mean is 1 for seeds of class t, and 0 for all others.
    const MatrixXd scores = rates.topRows(size).completeOrthogonalDecomposition().pseudoInverse();

    std::mt19937_64 random(1);
    std::vector<std::vector<double>> lows(size);
    std::vector<std::vector<double>> highs(size);
    for (int round = 0; round < draws; ++round) {
        const Draw draw(all, random);
        for (Index target = 0; target < size; ++target) {
            VectorXd others = shares.array() + 1e-6;
            others[target] = 0;
            others /= others.sum();
            lows[target].push_back(draw.share(scores.col(target), target, others, false));
            highs[target].push_back(draw.share(scores.col(target), target, others, true));
        }
    }
    std::vector<Share> result;
    for (Index target = 0; target < size; ++target) {
        // The labels cannot tell this class from a mix of others.
        const bool hidden = std::abs(rates.row(target).dot(scores.col(target)) - 1) > 1e-6;
        result.push_back({shares[target], hidden ? 0 : std::min(quantile(lows[target], tail), shares[target]),
                          hidden ? 1 : std::max(quantile(highs[target], 1 - tail), shares[target])});
    }
    return result;
}

Decision decide(const Counts& counts, std::size_t unread, const Confusion& confusion, std::size_t target,
                double limit) {
    // Together 5%.
    constexpr double sampling_risk = 0.02;
    constexpr double sensitivity_risk = 0.025;
    constexpr double off_type_risk = 0.005;

    const auto taken_for_target = [&](const Counts& row, double risk) {
        return clopper_pearson(static_cast<double>(row[target]), total_of(row), risk);
    };
    const Bounds sensitivity = taken_for_target(confusion[target], sensitivity_risk);
    double passing = 0;
    for (std::size_t other = 0; other < confusion.size(); ++other)
        if (other != target)
            passing = std::max(passing, taken_for_target(confusion[other], off_type_risk).high);
    // The share of a lot right at the limit that is taken for the target, whatever its off-types are.
    const Bounds at_limit{limit * sensitivity.low,
                          std::max(passing, limit * sensitivity.high + (1 - limit) * passing)};

    const auto hits = static_cast<double>(counts[target]);
    const double total = total_of(counts) + static_cast<double>(unread);
    if (total == 0) return Decision::open;
    const Bounds fewest = confidence_sequence(hits, total, sampling_risk);
    const Bounds most = confidence_sequence(hits + static_cast<double>(unread), total, sampling_risk);
    if (fewest.low > at_limit.high) return Decision::above;
    if (most.high < at_limit.low) return Decision::below;
    // Without some slack a lot on the very border would be measured for ever.
    const double slack = (at_limit.high - at_limit.low) / 10;
    return fewest.high < at_limit.high + slack && most.low > at_limit.low - slack ? Decision::undecidable
                                                                                  : Decision::open;
}

}  // namespace albedo::lots
