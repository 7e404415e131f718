#include "train/transfer.hpp"

#include <algorithm>
#include <cmath>

#include <Eigen/Cholesky>

#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/resampling.hpp"
#include "train/algebra.hpp"
#include "train/dataset.hpp"

namespace albedo::train {
namespace {

enum class Method { automatic, offset, pds };
constexpr Names<Method, 3> methods{"transfer method", {"auto", "offset", "pds"}};

constexpr Index widest_window = 11;
constexpr Index most_folds = 10;

/// From a few samples, piecewise standardisation mostly fits their noise, so it must win clearly.
constexpr double clear_gain = 0.8;

/// Pulls on the windows' weights, towards leaving the spectrum as it is. The first stands for the offset
/// alone.
constexpr std::array<double, 7> pulls{0, 1, 1e-1, 1e-2, 1e-3, 1e-5, 1e-7};

Graph shift(const Row& by) {
    return scaling(-by, Row::Ones(by.size()));
}

/// Each point of `own` from a window of `other`, both centred, by ridge regression.
Graph fit_windows(const Matrix& own, const Matrix& other, double pull) {
    const Index window = std::min(widest_window, own.cols());
    const Index points = own.cols();
    // Windows overlap, so each product of two nearby points is summed once. A row is a step between them.
    Matrix alike = Matrix::Zero(window, points);
    Matrix wanted = Matrix::Zero(2 * window - 1, points);
    const Matrix change = own - other;
    for (Index row = 0; row < own.rows(); ++row)
        for (Index step = 0; step < window; ++step) {
            const Index count = points - step;
            const auto before = other.row(row).head(count);
            const auto after = other.row(row).tail(count);
            alike.row(step).head(count) += before.cwiseProduct(after);
            wanted.row(window - 1 + step).head(count) += change.row(row).head(count).cwiseProduct(after);
            if (step > 0)
                wanted.row(window - 1 - step).tail(count) += change.row(row).tail(count).cwiseProduct(before);
        }

    using Square = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, 0, widest_window, widest_window>;
    using Taps = Eigen::Matrix<double, Eigen::Dynamic, 1, 0, widest_window>;
    schema::ResampleT filter;
    for (Index point = 0; point < points; ++point) {
        const Index first = std::clamp<Index>(point - window / 2, 0, points - window);
        Square product = Square::NullaryExpr(
            window, window, [&](Index a, Index b) { return alike(std::abs(a - b), first + std::min(a, b)); });
        product.diagonal().array() += pull * product.trace();
        Taps weights = product.ldlt().solve(wanted.col(point).segment(window - 1 + first - point, window));
        weights(point - first) += 1;
        for (Index tap = 0; tap < window; ++tap) {
            filter.sources.push_back(static_cast<std::uint32_t>(first + tap));
            filter.weights.push_back(weights(tap));
        }
    }
    return graph_of(std::move(filter), own.cols());
}

Graph fit_mapping(const Matrix& own, const Matrix& other, double pull) {
    const Row own_mean = column_means(own);
    const Row other_mean = column_means(other);
    if (pull == 0) return shift(own_mean - other_mean);
    return shift(-other_mean) | fit_windows(centred(own), centred(other), pull) | shift(own_mean);
}

/// Each row of `other`, mapped by a fit that left it out.
Matrix held_out(const Matrix& own, const Matrix& other, double pull) {
    Matrix result(own.rows(), own.cols());
    const Index folds = std::min(most_folds, own.rows());
    for (Index fold = 0; fold < folds; ++fold) {
        std::array<Indices, 2> rows;
        for (int row = 0; row < own.rows(); ++row) rows.at(row % folds == fold ? 1 : 0).push_back(row);
        result(rows[1], Eigen::all) = applied(
            fit_mapping(rows_of(own, rows[0]), rows_of(other, rows[0]), pull), rows_of(other, rows[1]));
    }
    return result;
}

double rms_between(const Matrix& a, const Matrix& b) {
    return std::sqrt((a - b).squaredNorm() / static_cast<double>(a.size()));
}

/// The other instrument adds its own noise, which must not make every sample unknown.
void widen_limits(schema::ModelT& model, const Matrix& distances) {
    for (Index column = 0; double& limit : model.limits)
        limit = std::max(limit, 2 * distances.col(column++).maxCoeff());
}

}  // namespace

Transferred transfer(const predict::Predictor& predictor, const Table& own_table, const Table& other_table,
                     const std::string& method_name) {
    const Method method = methods.parse(method_name);
    const Resampler resampler(other_table.axis, own_table.axis);
    const Matrix own = spectra_of(own_table);
    const Matrix other = spectra_of(other_table.resampled(own_table.axis));

    schema::ModelT model;
    predictor.model().UnPackTo(&model);
    Graph graph;
    for (const auto& node : model.nodes) graph.push_back(std::move(*node));

    // Spectra differ most in their baseline, which a model ignores, so the model judges each mapping. It
    // does so by its scores, since probabilities would saturate and hide a difference.
    const Matrix wanted = applied(graph, own, model.scores);
    std::vector<Matrix> mapped(method == Method::offset ? 1 : pulls.size());
    std::vector<double> errors(mapped.size());
    parallel_for(mapped.size(), [&](std::size_t i) {
        mapped[i] = held_out(own, other, pulls.at(i));
        errors[i] = rms_between(wanted, applied(graph, mapped[i], model.scores));
    });
    auto best = static_cast<std::size_t>(
        std::min_element(errors.begin() + (method == Method::offset ? 0 : 1), errors.end()) - errors.begin());
    const double rounding = 1e-9 * wanted.cwiseAbs().maxCoeff();
    if (method == Method::automatic && !(errors[best] + rounding < clear_gain * errors[0])) best = 0;
    Transferred result{"", methods.of(best == 0 ? Method::offset : Method::pds), rms_between(own, other),
                       rms_between(own, mapped[best])};

    widen_limits(model, applied(graph, mapped[best], model.distances));
    Graph mapping = fit_mapping(own, other, pulls.at(best));
    if (!resampler.exact()) {
        mapping = graph_of(schema::ResampleT{.sources = resampler.sources(), .weights = resampler.weights()},
                           own.cols()) |
                  std::move(mapping);
        model.input->axis_unit = unit_name(other_table.axis.unit);
        model.input->axis = other_table.axis.values;
    }
    for (std::uint32_t* node : {&model.prepared, &model.scores, &model.output, &model.distances})
        *node += static_cast<std::uint32_t>(mapping.size());
    model.input->conditions = conditions_of(other_table);
    model.validation->notes.push_back(
        fmt::format("Transferred to another instrument by {} from {} samples. The validation figures are "
                    "those of the first instrument.",
                    result.method, own.rows()));
    result.file = serialise(std::move(model), std::move(mapping) | std::move(graph),
                            column_means(spectra_of(other_table)));
    return result;
}

std::vector<std::size_t> most_different(const Table& table, std::size_t count) {
    const Matrix x = spectra_of(table);
    const auto distances_from = [&](const Row& point) -> Eigen::VectorXd {
        return (x.rowwise() - point).rowwise().squaredNorm();
    };
    // Going to the furthest row twice finds a pair about as far apart as any, without trying all.
    Index row = 0;
    for (int hop = 0; hop < 2; ++hop)
        distances_from(hop == 0 ? Row(x.colwise().mean()) : Row(x.row(row))).maxCoeff(&row);
    Eigen::VectorXd nearest = distances_from(x.row(row));
    std::vector<std::size_t> chosen;
    while (chosen.size() < count) {
        chosen.push_back(row);
        nearest = nearest.cwiseMin(distances_from(x.row(row)));
        nearest(row) = -1;
        nearest.maxCoeff(&row);
    }
    std::ranges::sort(chosen);
    return chosen;
}

}  // namespace albedo::train
