#include "train/confidence.hpp"

#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"

namespace albedo::train {
namespace {

/// How far the best class usually leads the second, where that had any chance.
double usual_lead(const Matrix& scores) {
    std::vector<double> leads;
    for (const auto row : scores.rowwise()) {
        std::vector<double> sorted = flatten(row);
        std::ranges::partial_sort(sorted, sorted.begin() + 2, std::greater());
        if (sorted[0] > sorted[1] && sorted[0] - sorted[1] < 1e20) leads.push_back(sorted[0] - sorted[1]);
    }
    return leads.empty() ? 1 : median(leads);
}

}  // namespace

double fit_gain(const Matrix& scores, const Indices& classes) {
    const double doubt = 1 / static_cast<double>(scores.rows() + 2);
    const auto likelihood = [&](double log_gain) {
        const Matrix probabilities = applied(softmax(std::exp(log_gain), scores.cols()), scores);
        double total = 0;
        for (Index row = 0; row < scores.rows(); ++row) {
            // One wrong label must not make all others doubtful.
            const double right = std::clamp(probabilities(row, classes[row]), doubt * doubt, 1 - 1e-15);
            total += (1 - doubt) * std::log(right) + doubt * std::log1p(-right);
        }
        return total;
    };
    double best = -std::log(usual_lead(scores));
    for (const double step : {1.2, 0.3, 0.075}) {
        std::vector<double> tried(9);
        for (int i = 0; i < 9; ++i) tried[i] = likelihood(best + step * (i - 4));
        best += step * static_cast<double>(std::ranges::max_element(tried) - tried.begin() - 4);
    }
    return std::exp(best);
}

}  // namespace albedo::train
