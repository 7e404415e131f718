#include "train/samples.hpp"

#include "train/algebra.hpp"

namespace albedo::train {

Samples Samples::select(const Indices& rows) const {
    const auto pick = [&]<class Values>(const Values& all) {
        Values part;
        if (!all.empty())
            for (const int row : rows) part.push_back(all[row]);
        return part;
    };
    return {rows_of(x, rows), axis,         pick(classes),   class_count,
            pick(values),     pick(groups), known_distances, pick(known_rows)};
}

Samples Samples::with(Matrix other, Axis other_axis) const {
    return {std::move(other), std::move(other_axis), classes, class_count, values, groups};
}

Matrix Samples::targets() const {
    if (regression()) return Matrix::Map(values.data(), x.rows(), 1);
    Matrix one_hot = Matrix::Zero(x.rows(), class_count);
    for (Index row = 0; row < x.rows(); ++row) one_hot(row, classes[row]) = 1;
    return one_hot;
}

std::vector<Indices> Samples::rows_by_class() const {
    std::vector<Indices> lists(class_count);
    for (int row = 0; row < x.rows(); ++row) lists[classes[row]].push_back(row);
    return lists;
}

Row Samples::log_priors() const {
    return column_means(targets()).array().log();
}

Matrix Samples::distances() const {
    if (known_distances) return (*known_distances)(known_rows, known_rows);
    Matrix result = row_products(centred(x));
    const Row lengths = result.diagonal();
    for (Index row = 0; row < x.rows(); ++row)
        result.row(row) = (lengths.array() + lengths(row) - 2 * result.row(row).array()).max(0);
    return result;
}

void Samples::share_distances() {
    constexpr Index most_rows = 4000;
    if (known_distances || x.rows() > most_rows) return;
    known_distances = std::make_shared<const Matrix>(distances());
    known_rows = counting(x.rows());
}

}  // namespace albedo::train
