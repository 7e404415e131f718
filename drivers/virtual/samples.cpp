#include "virtual/samples.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "core/fail.hpp"
#include "core/names.hpp"
#include "virtual/random.hpp"

namespace albedo::simulation {
namespace {

/// The seeds, and then what is no seed and comes only when asked for.
constexpr Names<std::size_t, 5> classes{"built-in class", {"amber", "olive", "russet", "stone", "chaff"}};
constexpr std::size_t seed_classes = 3;

/// An absorption band, and how strong it is in each class.
struct Absorber {
    double centre_nm;
    double width_nm;
    std::array<double, 5> absorbance;
    double spread;
};

constexpr std::array absorbers{
    Absorber{360, 170, {0.62, 0.66, 0.72, 0.20, 0.50}, 0.04},   // browning
    Absorber{460, 45, {0.26, 0.20, 0.17, 0.04, 0.08}, 0.08},    // carotenoid
    Absorber{540, 60, {0.05, 0.06, 0.16, 0.03, 0.03}, 0.15},    // tannin
    Absorber{665, 28, {0.04, 0.13, 0.05, 0, 0.02}, 0.22},       // chlorophyll
    Absorber{1200, 45, {0.10, 0.11, 0.105, 0, 0.05}, 0.03},     // oil
    Absorber{1460, 75, {0.27, 0.27, 0.28, 0.03, 0.20}, 0.04},   // water
    Absorber{1725, 40, {0.10, 0.125, 0.105, 0, 0.05}, 0.05},    // oil
    Absorber{1935, 55, {0.32, 0.32, 0.33, 0.06, 0.22}, 0.04},   // water
    Absorber{2100, 80, {0.30, 0.28, 0.27, 0, 0.26}, 0.025},     // starch
    Absorber{2180, 35, {0.07, 0.07, 0.09, 0.04, 0.02}, 0.06},   // protein
    Absorber{2450, 190, {0.50, 0.50, 0.50, 0.10, 0.40}, 0.02},  // the flank of the mid infrared
};

/// A natural cubic spline. Beyond its ends it levels off within a few steps.
class Spline {
public:
    Spline(std::vector<double> x, std::vector<double> y)
        : x_(std::move(x)), y_(std::move(y)), bend_(x_.size()) {
        if (x_.front() > x_.back()) {
            std::ranges::reverse(x_);
            std::ranges::reverse(y_);
        }
        std::vector<double> ratio(x_.size());
        for (std::size_t i = 1; i + 1 < x_.size(); ++i) {
            const double pivot = 2 * (step(i - 1) + step(i)) - step(i - 1) * ratio[i - 1];
            ratio[i] = step(i) / pivot;
            bend_[i] = (6 * (slope(i) - slope(i - 1)) - step(i - 1) * bend_[i - 1]) / pivot;
        }
        for (std::size_t i = x_.size() - 1; i-- > 0;) bend_[i] -= ratio[i] * bend_[i + 1];
    }

    double operator()(double x) const {
        if (x_.size() == 1) return y_.front();
        const auto i =
            static_cast<std::size_t>(std::upper_bound(x_.begin() + 1, x_.end() - 1, x) - x_.begin() - 1);
        const double unbounded = (x - x_[i]) / step(i);
        const double t = std::clamp(unbounded, 0.0, 1.0);
        const double u = 1 - t;
        return u * y_[i] + t * y_[i + 1] + (y_[i + 1] - y_[i]) * 2 * std::tanh((unbounded - t) / 2) +
               ((u * u * u - u) * bend_[i] + (t * t * t - t) * bend_[i + 1]) * step(i) * step(i) / 6;
    }

private:
    double step(std::size_t i) const { return x_[i + 1] - x_[i]; }
    double slope(std::size_t i) const { return (y_[i + 1] - y_[i]) / step(i); }

    std::vector<double> x_;
    std::vector<double> y_;
    std::vector<double> bend_;
};

}  // namespace

Samples::Samples(std::optional<Table> table, Quantity native, std::uint64_t seed,
                 const std::optional<std::string>& only_class)
    : table_(std::move(table)), seed_(seed) {
    if (only_class) only_class_ = classes.parse(*only_class);
    if (!table_) return;
    if (only_class) fail(ErrorCode::usage, "give either class= or samples=, not both");
    if (table_->spectra.empty() || table_->axis.unit == AxisUnit::index)
        fail(ErrorCode::usage, "the samples hold no spectra with wavelengths or wavenumbers");
    if (table_->quantity == Quantity::unstated) table_->quantity = native;
    constexpr double brightest = 1.5;
    for (const double value : table_->as(Quantity::reflectance).spectra)
        if (!(value > 1e-6 && value <= brightest))
            fail(ErrorCode::usage,
                 "taken as {}, the samples hold a reflectance of {:g}; say what they are with {}",
                 quantity_name(table_->quantity), value, "quantity=reflectance, percent or absorbance");
}

Table Samples::at(std::uint32_t position, std::size_t per_position, const Axis& axis) const {
    if (!table_ || per_position == 0) return invented(position * per_position, per_position, axis);

    const std::size_t positions = (table_->rows() + per_position - 1) / per_position;
    const std::size_t first = position % positions * per_position;
    std::vector<std::size_t> rows(std::min(per_position, table_->rows() - first));
    std::iota(rows.begin(), rows.end(), first);
    const Table chosen = table_->select(rows);

    Table result{chosen.columns, axis, chosen.quantity};
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const Spline spline(chosen.axis.in(axis.unit).values, chosen.spectrum(row));
        for (const double x : axis.values) result.spectra.push_back(spline(x));
    }
    return result.as(Quantity::reflectance);
}

Table Samples::invented(std::size_t first, std::size_t count, const Axis& axis) const {
    Table result{{Column{"label"}}, axis, Quantity::absorbance};
    const Axis wavelengths = axis.in(AxisUnit::nanometre);
    for (std::size_t index = first; index < first + count; ++index) {
        Random random{for_samples, seed_, index};
        const std::size_t kind = only_class_.value_or(random.below(seed_classes));
        const double variety = kind < seed_classes ? 1 : 3;
        const double scatter = 1 + 0.05 * random.normal();
        std::vector<double> absorbance(
            axis.size(), (classes.of(kind) == "stone" ? 0.45 : 0.24) + 0.02 * variety * random.normal());
        for (const Absorber& absorber : absorbers) {
            const double strength =
                scatter * absorber.absorbance.at(kind) * (1 + variety * absorber.spread * random.normal());
            for (std::size_t i = 0; i < axis.size(); ++i) {
                const double distance = (wavelengths.values[i] - absorber.centre_nm) / absorber.width_nm;
                if (std::abs(distance) < 5) absorbance[i] += strength * std::exp(-distance * distance);
            }
        }
        result.columns.front().cells.push_back(classes.of(kind));
        result.spectra.insert(result.spectra.end(), absorbance.begin(), absorbance.end());
    }
    return result.as(Quantity::reflectance);
}

}  // namespace albedo::simulation
