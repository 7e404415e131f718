#include "train/algebra.hpp"

#include <algorithm>

#include <Eigen/QR>

#include "core/fail.hpp"
#include "train/random.hpp"

// LAPACK is part of OpenBLAS, which has no header for it.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void dposv_(const char* side, const int* size, const int* rights, double* a, const int* a_step, double* b,
            const int* b_step, int* status);
void dsyevr_(const char* job, const char* range, const char* side, const int* size, double* a,
             const int* a_step, const double* from, const double* to, const int* first, const int* last,
             const double* tolerance, int* found, double* values, double* vectors, const int* vector_step,
             int* support, double* work, const int* work_size, int* whole_work, const int* whole_work_size,
             int* status);
}
// NOLINTEND(readability-identifier-naming)

namespace albedo::train {
namespace {

/// The greatest eigenvalues of a symmetric matrix, and their vectors.
Components leading_eigenvectors(Matrix a, Index wanted) {
    const auto size = static_cast<int>(a.rows());
    const auto first = static_cast<int>(size - wanted + 1);
    const int work_size = 70 * size;
    const int whole_work_size = 10 * size;
    const double unused = 0;
    std::vector<double> work(work_size);
    Indices whole_work(whole_work_size);
    Indices support(2 * a.rows());
    Row values(size);
    Matrix vectors(wanted, size);
    int found = 0;
    int status = -1;
    if (a.allFinite())
        dsyevr_("V", "I", "L", &size, a.data(), &size, &unused, &unused, &first, &size, &unused, &found,
                values.data(), vectors.data(), &size, support.data(), work.data(), &work_size,
                whole_work.data(), &whole_work_size, &status);
    if (status != 0 || found != wanted)
        fail(ErrorCode::training, "the values are too large or too small to compute with; change their unit");
    return {vectors.colwise().reverse(), values.head(wanted).reverse()};
}

/// Orthonormal rows that span the leading components, by subspace iteration from a fixed start.
Matrix leading_subspace(const Matrix& x, Index size) {
    Random random;
    Matrix basis(size, x.cols());
    std::generate_n(basis.data(), basis.size(), [&] { return random.share() - 0.5; });
    for (int round = 0; round < 6; ++round) {
        const Matrix scores = x * basis.transpose();
        basis = (Eigen::MatrixXd(x.transpose() * scores).householderQr().householderQ() *
                 Eigen::MatrixXd::Identity(x.cols(), size))
                    .transpose();
    }
    return basis;
}

}  // namespace

Matrix rows_of(const Matrix& x, const Indices& rows) {
    Matrix part(rows.size(), x.cols());
    for (Index index = 0; const int row : rows) part.row(index++) = x.row(row);
    return part;
}

Matrix columns_of(const Matrix& x, const Indices& columns) {
    return x(Eigen::all, columns);
}

Row column_means(const Matrix& x) {
    Row total = Row::Zero(x.cols());
    for (const auto row : x.rowwise()) total += row;
    return total / static_cast<double>(x.rows());
}

Matrix centred(const Matrix& x) {
    return x.rowwise() - column_means(x);
}

Row inverse_deviations(const Matrix& x) {
    const Row deviation = column_means(centred(x).cwiseAbs2()).cwiseSqrt();
    return (deviation.array() > 1e-12 * column_means(x).array().abs()).select(deviation.cwiseInverse(), 0.0);
}

Matrix row_products(const Matrix& x) {
    Matrix product = Matrix::Zero(x.rows(), x.rows());
    product.selfadjointView<Eigen::Lower>().rankUpdate(x);
    return product.selfadjointView<Eigen::Lower>();
}

Matrix column_products(const Matrix& x) {
    Matrix product = Matrix::Zero(x.cols(), x.cols());
    product.selfadjointView<Eigen::Lower>().rankUpdate(x.transpose());
    return product.selfadjointView<Eigen::Lower>();
}

bool solve_positive(Matrix& a, Matrix& right) {
    const auto size = static_cast<int>(a.rows());
    const auto rights = static_cast<int>(right.rows());
    int status = 0;
    dposv_("L", &size, &rights, a.data(), &size, right.data(), &size, &status);
    return status == 0;
}

Components principal_components(const Matrix& x, Index wanted) {
    constexpr Index largest_exact = 400;
    constexpr Index spare = 10;
    const Index side = std::min(x.rows(), x.cols());
    wanted = std::min(wanted, side);
    Components found;
    if (side > largest_exact && 4 * (wanted + spare) < side) {
        const Matrix basis = leading_subspace(x, wanted + spare);
        found = leading_eigenvectors(column_products(x * basis.transpose()), wanted);
        found.loadings = found.loadings * basis;
    } else if (x.rows() < x.cols()) {
        found = leading_eigenvectors(row_products(x), wanted);
        found.loadings = found.loadings * x;
    } else {
        found = leading_eigenvectors(column_products(x), wanted);
    }
    const Index real = (found.variances.array() > 1e-12 * found.variances(0)).count();
    Components kept{found.loadings.topRows(real),
                    found.variances.head(real) / static_cast<double>(std::max<Index>(x.rows() - 1, 1))};
    // A component's sign is free, and is fixed here so that it is the same on any machine.
    for (auto loading : kept.loadings.rowwise())
        loading /= loading.maxCoeff() >= -loading.minCoeff() ? loading.norm() : -loading.norm();
    return kept;
}

Components principal_plane(const Matrix& x, Index wanted) {
    const Components all = principal_components(x, wanted + 1);
    const Index kept = std::max<Index>(all.variances.size() - 1, 0);
    return {all.loadings.topRows(kept), all.variances.head(kept)};
}

Graph distances_from(const Components& plane) {
    return graph_of(
        schema::DistancesT{.loadings = flatten(plane.loadings), .variances = flatten(plane.variances)}, 2);
}

Indices best_columns(const Row& scores, Index count) {
    Indices columns = counting(scores.size());
    std::ranges::stable_sort(columns, std::greater(), [&](int column) { return scores(column); });
    columns.resize(std::min(count, scores.size()));
    std::ranges::sort(columns);
    return columns;
}

}  // namespace albedo::train
