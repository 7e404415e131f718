#include "calibration/plate_map.hpp"

#include <algorithm>
#include <array>

#include <Eigen/Cholesky>

#include "core/parallel.hpp"
#include "core/statistics.hpp"

namespace albedo::calibration {
namespace {

constexpr int highest_order = 9;
constexpr std::size_t dots_per_term = 8;
constexpr int cells = 16;

template <class Dot>
std::vector<Dot> without_fold(const std::vector<Dot>& dots, std::size_t fold) {
    std::vector<Dot> rest;
    for (std::size_t i = 0; i < dots.size(); ++i)
        if (i % folds != fold) rest.push_back(dots[i]);
    return rest;
}

template <class Dot, class Error>
void drop_outliers(std::vector<Dot>& dots, const Error& error) {
    std::vector<double> distances(dots.size());
    std::ranges::transform(dots, distances.begin(), [&](const Dot& dot) { return std::abs(error(dot)); });
    const double limit = 5 * median(distances) + 0.15;
    std::erase_if(dots, [&](const Dot& dot) { return std::abs(error(dot)) > limit; });
}

/// The first model that is about as good as the best.
std::size_t simplest(const std::vector<std::vector<Complex>>& errors) {
    const double best = rms(std::ranges::min(errors, {}, rms));
    return std::ranges::find_if(errors, [&](const auto& each) { return !(rms(each) > 1.02 * best); }) -
           errors.begin();
}

}  // namespace

double rms(const std::vector<Complex>& errors) {
    double sum = 0;
    for (const Complex error : errors) sum += std::norm(error);
    return errors.empty() ? 0 : std::sqrt(sum / static_cast<double>(errors.size()));
}

PlateMap::PlateMap(std::vector<NumberedDot>& dots, int width, int height, int radial_terms)
    : lens_(dots, width, height, radial_terms) {
    for (const auto& [place, seen] : dots) {
        low_ = {std::min(low_.real(), place.real()), std::min(low_.imag(), place.imag())};
        high_ = {std::max(high_.real(), place.real()), std::max(high_.imag(), place.imag())};
    }
    const std::vector<NumberedDot> all = dots;
    fit(dots);
    // The worst outliers bend the first fit, which then wrongs their neighbours.
    for (int round = 0; round < 2; ++round) {
        dots = all;
        drop_outliers(dots, [&](const NumberedDot& dot) { return dot.seen - (*this)(dot.place); });
        fit(dots);
    }
    cross_validate(dots);
}

Complex PlateMap::within_box(Complex place) const {
    const auto along = [](double value, double low, double high) {
        return std::clamp((2 * value - low - high) / std::max(high - low, 1.0), -1.0, 1.0);
    };
    return {along(place.real(), low_.real(), high_.real()), along(place.imag(), low_.imag(), high_.imag())};
}

// Chebyshev's polynomials, by rising order.
PlateMap::Terms PlateMap::terms(Complex place) const {
    const Complex at = within_box(place);
    std::array<double, highest_order + 1> x{1, at.real()};
    std::array<double, highest_order + 1> y{1, at.imag()};
    for (int i = 2; i <= highest_order; ++i) {
        x[i] = 2 * x[1] * x[i - 1] - x[i - 2];
        y[i] = 2 * y[1] * y[i - 1] - y[i - 2];
    }
    Terms values;
    for (int order = 0, term = 0; order <= highest_order; ++order)
        for (int i = 0; i <= order; ++i) values(term++) = x[i] * y[order - i];
    return values;
}

Complex PlateMap::operator()(Complex place) const {
    const Eigen::MatrixX2d& weights = polynomials_.back();
    if (weights.rows() == 0) return lens_(place);
    const Terms values = terms(place);
    return lens_(place) + Complex(values.head(weights.rows()).dot(weights.col(0)),
                                  values.head(weights.rows()).dot(weights.col(1)));
}

void PlateMap::fit(const std::vector<NumberedDot>& dots) {
    lens_.fit(dots);
    Eigen::MatrixXd design(Terms::RowsAtCompileTime, dots.size());
    Eigen::MatrixX2d left(dots.size(), 2);
    Eigen::Matrix<bool, cells, cells> has_dot = Eigen::Matrix<bool, cells, cells>::Constant(false);
    for (Eigen::Index row = 0; const auto& [place, seen] : dots) {
        design.col(row) = terms(place);
        const Complex error = seen - lens_(place);
        left.row(row++) << error.real(), error.imag();
        const Complex cell = (within_box(place) + Complex(1, 1)) * (cells / 2.001);
        has_dot(static_cast<int>(cell.real()), static_cast<int>(cell.imag())) = true;
    }
    Eigen::MatrixXd product = design * design.transpose();
    for (int x = 0; x < cells; ++x)
        for (int y = 0; y < cells; ++y) {
            const Complex size = high_ - low_;
            const Terms values =
                terms(low_ + Complex((x + 0.5) * size.real(), (y + 0.5) * size.imag()) / (1.0 * cells));
            if (!has_dot(x, y)) product += 1e-3 * values * values.transpose();
        }
    const Eigen::MatrixX2d target = design * left;
    polynomials_ = {Eigen::MatrixX2d()};
    for (int order = 3; order <= highest_order; order += 2)
        if (const int count = (order + 1) * (order + 2) / 2; count * dots_per_term <= dots.size())
            polynomials_.emplace_back(
                product.topLeftCorner(count, count).ldlt().solve(target.topRows(count)));
}

void PlateMap::cross_validate(const std::vector<NumberedDot>& dots) {
    std::vector errors(polynomials_.size(), std::vector<Complex>(dots.size()));
    parallel_for(folds, [&](std::size_t fold) {
        PlateMap map = *this;
        map.fit(without_fold(dots, fold));
        for (std::size_t order = errors.size(); order-- > 0;) {
            map.polynomials_.resize(std::min(map.polynomials_.size(), order + 1));
            for (std::size_t i = fold; i < dots.size(); i += folds)
                errors[order][i] = dots[i].seen - map(dots[i].place);
        }
    });
    polynomials_.resize(simplest(errors) + 1);
    errors_ = std::move(errors[polynomials_.size() - 1]);
}

BandShift::BandShift(std::vector<Pair>& pairs, int width, int height)
    : middle_((width - 1) / 2.0, (height - 1) / 2.0) {
    const auto error = [this](const Pair& pair) {
        return pair.seen - pair.reference - (*this)(pair.reference);
    };
    constexpr std::array counts{2, 3, 6};
    fit(pairs, counts.back());
    drop_outliers(pairs, error);
    std::vector errors(counts.size(), std::vector<Complex>(pairs.size()));
    for (std::size_t model = 0; model < counts.size(); ++model)
        for (std::size_t fold = 0; fold < folds; ++fold) {
            fit(without_fold(pairs, fold), counts.at(model));
            for (std::size_t i = fold; i < pairs.size(); i += folds) errors[model][i] = error(pairs[i]);
        }
    const std::size_t chosen = simplest(errors);
    fit(pairs, counts.at(chosen));
    errors_ = std::move(errors[chosen]);
}

// The last three are what a radial term about any centre expands to.
Eigen::Matrix<Complex, 1, 6> BandShift::terms(Complex reference) const {
    const Complex z = (reference - middle_) / std::abs(middle_);
    return {1, z, std::conj(z), z * z, std::norm(z), z * std::norm(z)};
}

void BandShift::fit(const std::vector<Pair>& pairs, Eigen::Index count) {
    Eigen::Matrix<Complex, 6, 6> product = Eigen::Matrix<Complex, 6, 6>::Zero();
    Eigen::Matrix<Complex, 6, 1> target = Eigen::Matrix<Complex, 6, 1>::Zero();
    for (const Pair& pair : pairs) {
        const auto values = terms(pair.reference);
        product += values.adjoint().lazyProduct(values);
        target += values.adjoint() * (pair.seen - pair.reference);
    }
    weights_ = product.topLeftCorner(count, count).ldlt().solve(target.head(count));
}

Complex BandShift::operator()(Complex reference) const {
    return terms(reference).head(weights_.size()).transpose().cwiseProduct(weights_).sum();
}

}  // namespace albedo::calibration
