// Support vector machines, one class against one, solved by libsvm.
#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <tuple>

#include <libsvm/svm.h>

#include "train/algebra.hpp"
#include "train/steps.hpp"

namespace albedo::train {
namespace {

using schema::Shape;

/// The rows in the order of their classes, which libsvm then keeps. Where the kernel allows, they are
/// centred.
struct Training {
    Training(const Samples& all, bool centre_them) {
        Indices order = counting(all.x.rows());
        std::ranges::stable_sort(order, {}, [&](int row) { return all.classes[row]; });
        samples = all.select(order);
        centre = centre_them ? column_means(samples.x) : Row::Zero(all.x.cols());
        samples.x.rowwise() -= centre;
    }

    /// From the input to what the kernel takes, for those rows.
    Graph compare(const Indices& rows, bool by_distance) const {
        const Matrix points = rows_of(samples.x, rows);
        return scaling(centre, Row::Ones(centre.size())) |
               (by_distance ? graph_of(schema::SeparationsT{.points = flatten(points)}, points.rows())
                            : affine(points, Row::Zero(points.rows())));
    }

    /// libsvm's own products are slow on wide rows, and a table of them can serve every cost.
    bool suits_table() const { return samples.x.rows() <= (samples.x.cols() > 32 ? 6000 : 2500); }

    Samples samples;
    Row centre;
};

struct Solution {
    Indices supports;
    schema::DuelsT duels;
};

class Problem {
public:
    /// `compared` is what the kernel takes for each two rows, or empty.
    Problem(const Samples& samples, const Matrix& compared, const schema::KernelT& kernel,
            std::vector<svm_node>& cells)
        : labels_(samples.classes.begin(), samples.classes.end()) {
        const bool tabled = compared.size() > 0;
        const Index width = (tabled ? compared : samples.x).cols() + 1;
        const Graph function = graph_of(kernel, width - 1);
        // libsvm rounds to single precision, and a wide RBF lies close to 1. A constant changes no solution.
        const double shift = tabled && kernel.shape == Shape::rbf ? 1 : 0;
        cells.resize(samples.x.rows() * (width + 1));
        for (Index first = 0; first < samples.x.rows(); first += 32) {
            const Index count = std::min<Index>(32, samples.x.rows() - first);
            const Matrix block = tabled ? applied(function, compared.middleRows(first, count))
                                        : samples.x.middleRows(first, count);
            for (const auto values : block.rowwise()) {
                svm_node* row = rows_.emplace_back(&cells[rows_.size() * (width + 1)]);
                row[0] = {0, tabled ? static_cast<double>(rows_.size()) : 0};
                for (int column = 1; column < width; ++column)
                    row[column] = {column, values(column - 1) - shift};
                row[width] = {-1, 0};
            }
        }
        const int type = kernel.shape == Shape::rbf ? RBF : kernel.shape == Shape::sigmoid ? SIGMOID : POLY;
        settings_ = {.svm_type = C_SVC,
                     .kernel_type = tabled ? PRECOMPUTED : type,
                     .degree = kernel.degree,
                     .gamma = kernel.gamma,
                     .coef0 = kernel.offset,
                     .cache_size = 200,
                     .eps = 1e-3,
                     .shrinking = 1};
    }

    Solution solve(double cost) {
        static std::once_flag silenced;
        std::call_once(silenced, [] { svm_set_print_string_function([](const char*) {}); });
        settings_.C = cost;
        const svm_problem problem{static_cast<int>(rows_.size()), labels_.data(), rows_.data()};
        const auto destroy = [](svm_model* model) { svm_free_and_destroy_model(&model); };
        const std::unique_ptr<svm_model, decltype(destroy)> model(svm_train(&problem, &settings_), destroy);

        Solution solution;
        const std::size_t classes = model->nr_class;
        for (const int number : std::span(model->sv_indices, model->l))
            solution.supports.push_back(number - 1);
        solution.duels.counts.assign(model->nSV, model->nSV + classes);
        for (const double* row : std::span(model->sv_coef, classes - 1))
            solution.duels.coefficients.insert(solution.duels.coefficients.end(), row, row + model->l);
        for (const double rho : std::span(model->rho, classes * (classes - 1) / 2))
            solution.duels.biases.push_back(-rho);
        return solution;
    }

private:
    std::vector<double> labels_;
    std::vector<svm_node*> rows_;
    svm_parameter settings_{};
};

/// What one cost gave.
struct Rung {
    std::size_t step = 0;
    double loss = 0;
    double supports = 0;
    double weight = 0;        ///< Of all of them.
    bool cost_binds = false;  ///< If not, any higher cost has the same solution.
};

/// Says when to stop raising the cost. libsvm's steps grow in proportion to the weight that it hands out.
struct Ascent {
    double rows;
    double steps_per_weight;
    double least_loss = HUGE_VAL;
    double supports = HUGE_VAL;
    double in_vain = 1;  ///< How many times higher the next cost is than the last that gained.

    bool goes_on(const Rung& rung, double next_rise) {
        const double steps = steps_per_weight * rung.weight;
        // A faint difference shows only at a high cost, and until then nearly every row is a support vector.
        const bool early = steps < (rung.supports > 0.75 * rows ? 10 : 0.05) * rows;
        const bool gain = rung.loss < least_loss || rung.supports < 0.8 * supports;
        least_loss = std::min(least_loss, rung.loss);
        supports = rung.supports;
        in_vain = (early || gain ? 1 : in_vain) * next_rise;
        return rung.cost_binds && (in_vain <= 101 || in_vain == next_rise) &&
               steps * next_rise <= std::max(100 * rows, 1e5);
    }
};

/// The steps that have one kind of kernel, for each setting of it by rising cost.
class Grid {
public:
    Grid(std::span<const Step> steps, const Samples& samples, const std::string& kernel, Jury& jury)
        : steps_(steps),
          jury_(jury),
          kernel_(kernel),
          by_distance_(kernel == "rbf"),
          training_(samples, by_distance_ || kernel == "linear"),
          variance_(centred(samples.x).squaredNorm() / static_cast<double>(samples.x.rows())) {
        if (training_.suits_table())
            compared_ = by_distance_ ? training_.samples.distances() : row_products(training_.samples.x);
    }

    void search() {
        if (steps_.size() > 1)
            jury_.share(training_.compare(counting(training_.samples.x.rows()), by_distance_));
        std::map<std::tuple<double, double, int>, std::vector<std::size_t>, std::greater<>> ladders;
        for (std::size_t index = 0; index < steps_.size(); ++index)
            if (const schema::KernelT each = kernel_of(steps_[index]);
                steps_[index].word("kernel") == kernel_)
                ladders[{each.gamma, each.offset, each.degree}].push_back(index);
        for (auto& [settings, ladder] : ladders) {
            std::ranges::stable_sort(ladder, {}, [&](std::size_t index) { return cost(index); });
            climb(ladder);
        }
    }

private:
    double cost(std::size_t index) const { return steps_[index].number("cost"); }

    schema::KernelT kernel_of(const Step& step) const {
        const std::string& name = step.word("kernel");
        if (name == "linear") return {.gamma = 1, .degree = 1};
        const double gamma = step.number("gamma") > 0
                                 ? step.number("gamma")
                                 : step.number("sharpness") / (variance_ > 0 ? variance_ : 1);
        if (name == "rbf") return {.shape = Shape::rbf, .gamma = gamma};
        return {.shape = name == "sigmoid" ? Shape::sigmoid : Shape::polynomial,
                .gamma = gamma,
                .offset = step.number("offset"),
                .degree = static_cast<std::uint8_t>(step.count("degree"))};
    }

    /// Nearly all of a whole grid's time goes to costs that change nothing or do harm, so these are passed
    /// over.
    void climb(std::span<const std::size_t> ladder) {
        const schema::KernelT kernel = kernel_of(steps_[ladder.front()]);
        // About the squared distance between two rows in the kernel's space, by which costs compare.
        const double reach =
            by_distance_ ? std::min(kernel.gamma * variance_, 1.0) : kernel.gamma * variance_;
        // So wide an RBF is linear, and only the product of cost and gamma matters.
        const bool linear = by_distance_ && reach < 1e-3;
        const auto product = [&](std::size_t index) {
            return std::lround(1e3 * std::log(cost(index) * kernel.gamma));
        };
        const auto rows = static_cast<double>(training_.samples.x.rows());
        // Below a certain cost every row is a support vector of full weight.
        std::size_t rung = 0;
        while (rung + 1 < ladder.size() && cost(ladder[rung + 1]) * reach * rows < 0.1) ++rung;
        const std::size_t first = rung;

        std::optional<Problem> problem;
        Ascent ascent{rows, reach / (training_.samples.class_count - 1)};
        for (bool worthwhile = true; rung < ladder.size() && worthwhile; ++rung) {
            const std::size_t index = ladder[rung];
            const bool known = linear && linear_.contains(product(index));
            if (!known && !problem) problem.emplace(training_.samples, compared_, kernel, cells_);
            const Rung result =
                known ? linear_.at(product(index)) : judge(index, problem->solve(cost(index)), kernel);
            if (known) jury_.pass_over(index, result.step);
            if (linear) linear_.emplace(product(index), result);
            if (rung + 1 < ladder.size())
                worthwhile = ascent.goes_on(result, cost(ladder[rung + 1]) / cost(index));
        }
        for (const std::size_t index : ladder.first(first)) jury_.pass_over(index, ladder[first]);
        for (const std::size_t index : ladder.subspan(rung)) jury_.pass_over(index, ladder[rung - 1]);
    }

    Rung judge(std::size_t index, Solution solution, const schema::KernelT& kernel) {
        Rung rung{.step = index, .supports = static_cast<double>(solution.supports.size())};
        for (const double coefficient : solution.duels.coefficients) {
            rung.weight += std::abs(coefficient);
            rung.cost_binds |= std::abs(coefficient) >= cost(index);
        }
        rung.loss =
            jury_.judge(index, (steps_.size() > 1 ? selection(solution.supports)
                                                  : training_.compare(solution.supports, by_distance_)) |
                                   graph_of(kernel, std::ssize(solution.supports)) |
                                   graph_of(std::move(solution.duels), training_.samples.class_count));
        return rung;
    }

    std::span<const Step> steps_;
    Jury& jury_;
    const std::string& kernel_;
    bool by_distance_;
    Training training_;
    double variance_;  ///< Summed over the columns.
    Matrix compared_;
    std::vector<svm_node> cells_;
    std::map<long, Rung> linear_;
};

const std::vector<std::string> kernels{"rbf", "linear", "polynomial", "sigmoid"};

void svm(std::span<const Step> steps, const Samples& samples, Jury& jury) {
    for (const std::string& kernel : kernels)
        if (std::ranges::any_of(steps, [&](const Step& step) { return step.word("kernel") == kernel; }))
            Grid(steps, samples, kernel, jury).search();
}

}  // namespace

Kinds svm_kinds() {
    return {{"svm",
             for_classes | pairwise,
             {one_of("kernel", kernels),
              {"cost", {1, 10, 100, 1000}, 1e-10, 1e10, false},
              {"gamma", {0}, 0, 1e10, false},
              {"sharpness", {1}, 1e-10, 1e10, false},
              {"degree", {3}, 1, 10},
              {"offset", {1}, -1e6, 1e6, false}},
             nullptr,
             nullptr,
             svm}};
}

}  // namespace albedo::train
