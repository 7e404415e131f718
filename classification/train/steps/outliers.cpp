// Screens the training rows of each class by their distances from and within its principal plane.
#include <cmath>

#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/normal.hpp>

#include "train/algebra.hpp"
#include "train/steps.hpp"

namespace albedo::train {
namespace {

/// Jackson and Mudholkar's, from the first three power sums of the variances outside the plane.
double q_limit(const Matrix& residuals, double confidence) {
    const Matrix product =
        (residuals.rows() < residuals.cols() ? row_products(residuals) : column_products(residuals)) /
        static_cast<double>(residuals.rows() - 1);
    const double first = product.trace();
    const double second = product.squaredNorm();
    const double third = Matrix(product * product).cwiseProduct(product).sum();
    const double power = std::max(1 - 2 * first * third / (3 * second * second), 1e-3);
    const double deviate = quantile(boost::math::normal(), confidence);
    return first * std::pow(deviate * power * std::sqrt(2 * second) / first + 1 +
                                second * power * (power - 1) / (first * first),
                            1 / power);
}

double t2_limit(double rows, double components, double confidence) {
    return components * (rows - 1) / (rows - components) *
           quantile(boost::math::fisher_f(components, rows - components), confidence);
}

Transformation screen(const Step& step, const Samples& samples) {
    Transformation result{.axis = samples.axis};
    for (const Indices& rows : samples.rows_by_class()) {
        // Limits from fewer rows would mean nothing.
        if (std::ssize(rows) < 2 * step.count("components") + 2) continue;
        const Matrix x = centred(rows_of(samples.x, rows));
        const Components plane = principal_plane(x, step.count("components"));
        if (plane.variances.size() == 0) continue;
        const Matrix distances = applied(distances_from(plane), x);
        const double confidence = step.number("confidence");
        const double most_q =
            q_limit(x - Matrix(x * plane.loadings.transpose()) * plane.loadings, confidence);
        const double most_t2 =
            t2_limit(static_cast<double>(x.rows()), static_cast<double>(plane.variances.size()), confidence);
        for (Index row = 0; row < x.rows(); ++row)
            if (distances(row, 0) > most_q || distances(row, 1) > most_t2)
                result.outliers.push_back(rows[row]);
    }
    std::ranges::sort(result.outliers);
    return result;
}

}  // namespace

Kinds outlier_kinds() {
    return {{"outliers",
             costly,
             {{"components", {3}, 1, 100}, {"confidence", {0.99}, 0.9, 0.999999, false}},
             nullptr,
             screen}};
}

}  // namespace albedo::train
