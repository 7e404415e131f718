// Chooses windows of a spectrum by a genetic search.
#include "train/steps/genetic.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include <fmt/core.h>

#include "core/parallel.hpp"
#include "train/algebra.hpp"
#include "train/random.hpp"
#include "train/splits.hpp"
#include "train/steps.hpp"

namespace albedo::train {
namespace {

/// Whether each window is used.
using Genes = std::vector<bool>;

struct Individual {
    double error = 0;
    Genes genes;
};

class Evolution {
public:
    Evolution(const Step& step, const Samples& samples)
        : step_(step),
          window_(step.count("window")),
          points_(samples.x.cols()),
          windows_((points_ + window_ - 1) / window_),
          by_means_(step.word("regress_on") == "means"),
          most_(std::max(step.number("share") * static_cast<double>(points_), static_cast<double>(window_))),
          errors_(by_means_ ? window_means(samples) : samples, step.count("folds")) {}

    Indices points_of(const Genes& genes) const {
        Indices points;
        for (Index gene = 0; gene < windows_; ++gene)
            for (Index point = gene * window_; genes[gene] && point < std::min((gene + 1) * window_, points_);
                 ++point)
                points.push_back(static_cast<int>(point));
        return points;
    }

    Individual run(std::size_t number) const {
        Random random(number + 1);
        std::unordered_map<Genes, double> known;
        const auto born = [&](Genes genes) {
            if (!std::ranges::contains(genes, true)) genes[random.below(genes.size())] = true;
            const auto [entry, fresh] = known.try_emplace(genes);
            if (fresh) entry->second = error_of(genes);
            return Individual{entry->second, std::move(genes)};
        };
        std::vector<Individual> all;
        for (Index count = 0; count < step_.count("individuals"); ++count) {
            Genes genes(windows_);
            for (auto&& gene : genes) gene = random.share() < step_.number("share");
            all.push_back(born(std::move(genes)));
        }
        const auto replaced =
            static_cast<std::size_t>(std::ceil(step_.number("replaced") * static_cast<double>(all.size())));
        const std::size_t parents = all.size() - replaced;
        for (Index generation = 0; generation < step_.count("generations"); ++generation) {
            std::ranges::stable_sort(all, {}, &Individual::error);
            for (Individual& child : std::span(all).last(replaced)) {
                const Genes& mother = all[random.below(parents)].genes;
                child = born(breed(mother, all[random.below(parents)].genes, random));
            }
        }
        return std::ranges::min(all, {}, &Individual::error);
    }

private:
    Samples window_means(const Samples& samples) const {
        Matrix means(samples.x.rows(), windows_);
        for (Index gene = 0; gene < windows_; ++gene)
            means.col(gene) =
                samples.x.middleCols(gene * window_, std::min(window_, points_ - gene * window_))
                    .rowwise()
                    .mean();
        return samples.with(std::move(means), Axis());
    }

    /// A stretch of the father's genes within the mother's, and then mutation.
    Genes breed(Genes genes, const Genes& father, Random& random) const {
        const std::size_t one = random.below(genes.size() + 1);
        const std::size_t other = random.below(genes.size() + 1);
        for (std::size_t gene = std::min(one, other); gene < std::max(one, other); ++gene)
            genes[gene] = father[gene];
        const double mutation = step_.number("mutation");
        for (auto&& gene : genes)
            if (random.share() < mutation) gene.flip();
        return genes;
    }

    double error_of(const Genes& genes) const {
        const Indices points = points_of(genes);
        Indices used;
        for (int gene = 0; gene < windows_; ++gene)
            if (genes[gene]) used.push_back(gene);
        const auto size = static_cast<double>(points.size());
        const double beyond = std::max({size - most_, 0.75 * most_ - size, 0.0});
        return errors_(by_means_ ? used : points) * (1 + step_.number("penalty") * beyond);
    }

    const Step& step_;
    Index window_;
    Index points_;
    Index windows_;
    bool by_means_;
    double most_;  ///< The points that go unpunished number from three quarters of this up to it.
    SubsetErrors errors_;
};

std::string object_to_evolving(const Step& step, const Samples& samples) {
    constexpr Index most_regressors = 4000;
    if (samples.axis.size() == 0 || samples.feature_count() > 0) return "it works on spectra alone";
    if (samples.x.cols() > most_regressors * (step.word("regress_on") == "means" ? step.count("window") : 1))
        return "the spectra have too many points; resample them first";
    return samples.x.cols() < 2 * step.count("window")
               ? fmt::format("it needs {} points or more", 2 * step.count("window"))
               : "";
}

Transformation evolve(const Step& step, const Samples& samples) {
    const Evolution evolution(step, samples);
    std::vector<Individual> winners(step.count("runs"));
    parallel_for(winners.size(), [&](std::size_t run) { winners[run] = evolution.run(run); });
    const Indices points = evolution.points_of(std::ranges::min(winners, {}, &Individual::error).genes);
    return {.columns = points};
}

}  // namespace

SubsetErrors::SubsetErrors(const Samples& samples, std::size_t fold_count)
    : ones_(static_cast<int>(samples.x.cols())), rows_(samples.x.rows()) {
    const Matrix targets = centred(samples.targets());
    // The second of two classes tells nothing that the first does not.
    targets_ = targets.cols() == 2 ? 1 : targets.cols();
    Matrix all(rows_, ones_ + 1 + targets_);
    all << centred(samples.x) * inverse_deviations(samples.x).asDiagonal(), Matrix::Ones(rows_, 1),
        targets.leftCols(targets_);
    Matrix whole = column_products(all);
    // Neighbouring points of a smoothed spectrum are all but dependent.
    whole.diagonal().array() += 1e-11 * static_cast<double>(rows_);
    for (const Split& split : folds(samples, fold_count)) {
        Fold& fold = folds_.emplace_back();
        fold.held_out = rows_of(all, split.held_out).transpose();
        fold.training = whole - row_products(fold.held_out);
    }
}

double SubsetErrors::operator()(const Indices& columns) const {
    Indices used = columns;
    used.push_back(ones_);
    const Index size = std::ssize(used);
    Matrix product(size, size);
    Matrix weights(targets_, size);
    Row errors;
    double total = 0;
    for (const Fold& fold : folds_) {
        for (Index row = 0; row < size; ++row)
            for (Index column = row; column < size; ++column)
                product(row, column) = fold.training(used[row], used[column]);
        for (Index target = 0; target < targets_; ++target)
            for (Index column = 0; column < size; ++column)
                weights(target, column) = fold.training(ones_ + 1 + target, used[column]);
        if (!solve_positive(product, weights)) return HUGE_VAL;
        for (Index target = 0; target < targets_; ++target) {
            errors = fold.held_out.row(ones_ + 1 + target);
            for (Index column = 0; column < size; ++column)
                errors -= weights(target, column) * fold.held_out.row(used[column]);
            total += errors.squaredNorm();
        }
    }
    return std::sqrt(total / static_cast<double>(rows_ * targets_));
}

Kinds genetic_kinds() {
    return {{"genetic",
             costly,
             {{"window", {9}, 1, 1000},
              {"share", {0.1}, 0.001, 1, false},
              {"penalty", {0.01}, 0, 10, false},
              {"runs", {100}, 1, 10'000},
              {"generations", {50}, 1, 10'000},
              {"individuals", {64}, 4, 10'000},
              {"replaced", {0.25}, 0.01, 0.75, false},
              {"mutation", {0.005}, 0, 0.5, false},
              {"folds", {10}, 2, 100},
              one_of("regress_on", {"means", "points"})},
             object_to_evolving,
             evolve}};
}

}  // namespace albedo::train
