#include "train/transfer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/names.hpp"
#include "core/parallel.hpp"
#include "core/resampling.hpp"
#include "train/algebra.hpp"
#include "train/dataset.hpp"
#include "train/window_regression.hpp"

namespace albedo::train {
namespace {

enum class Method { automatic, offset, pds };
constexpr Names<Method, 3> methods{"transfer method", {"auto", "offset", "pds"}};

constexpr Index most_folds = 10;

/// From a few samples, piecewise standardisation mostly fits their noise, so it must win clearly.
constexpr double clear_gain = 0.8;

/// Pulls on the windows' weights, towards leaving the spectrum as it is. The first stands for the offset
/// alone.
constexpr std::array<double, 7> pulls{0, 1, 1e-1, 1e-2, 1e-3, 1e-5, 1e-7};

Graph shift(const Row& by) {
    return scaling(-by, Row::Ones(by.size()));
}

/// Maps one instrument's spectra to the other's, with any pull.
class Mapper {
public:
    Mapper(const Matrix& own, const Matrix& other)
        : own_mean_(column_means(own)),
          other_mean_(column_means(other)),
          windows_(centred(own), centred(other)) {}

    Graph with(double pull) const {
        if (pull == 0) return shift(own_mean_ - other_mean_);
        return shift(-other_mean_) | windows_.fit(pull) | shift(own_mean_);
    }

private:
    Row own_mean_;
    Row other_mean_;
    WindowRegression windows_;
};

/// For each pull, each row of `other` as it is mapped by a fit that left it out.
std::vector<Matrix> held_out(const Matrix& own, const Matrix& other, std::span<const double> tried) {
    std::vector<Matrix> results(tried.size(), other);
    const Index folds = std::min(most_folds, own.rows());
    parallel_for(folds, [&](std::size_t fold) {
        std::array<Indices, 2> rows;
        for (int row = 0; row < own.rows(); ++row)
            rows.at(std::cmp_equal(row % folds, fold) ? 1 : 0).push_back(row);
        const Mapper mapper(rows_of(own, rows[0]), rows_of(other, rows[0]));
        const Matrix left_out = rows_of(other, rows[1]);
        for (std::size_t i = 0; i < tried.size(); ++i)
            results[i](rows[1], Eigen::all) = applied(mapper.with(tried[i]), left_out);
    });
    return results;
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
    const std::vector<Matrix> mapped =
        held_out(own, other, std::span(pulls).first(method == Method::offset ? 1 : pulls.size()));
    std::vector<double> errors(mapped.size());
    parallel_for(mapped.size(), [&](std::size_t i) {
        errors[i] = rms_between(wanted, applied(graph, mapped[i], model.scores));
    });
    auto best = static_cast<std::size_t>(
        std::min_element(errors.begin() + (method == Method::offset ? 0 : 1), errors.end()) - errors.begin());
    const double rounding = 1e-9 * wanted.cwiseAbs().maxCoeff();
    if (method == Method::automatic && !(errors[best] + rounding < clear_gain * errors[0])) best = 0;
    Transferred result{"", methods.of(best == 0 ? Method::offset : Method::pds), rms_between(own, other),
                       rms_between(own, mapped[best])};

    widen_limits(model, applied(graph, mapped[best], model.distances));
    Graph mapping = Mapper(own, other).with(pulls.at(best));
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
