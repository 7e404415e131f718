// The embeddable runtime: no threads, no exceptions of its own, and no allocation once a model is open.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <variant>

#include "albedo/predict.h"
#include "predict/runner.hpp"

namespace albedo::predict {

inline constexpr std::uint32_t format_version = 1;

/// The CRC-32 that ends a model file.
std::uint32_t checksum(std::string_view bytes);

/// Why a file is refused.
using Problem = albedo_model_status;

enum class Verdict { known, unknown, invalid };

/// If the verdict is `invalid`, the rest has no meaning. The spans lie in the input or the scratch memory.
struct Outcome {
    Verdict verdict = Verdict::invalid;
    std::size_t best = 0;
    double confidence = 0;
    double value = 0;  ///< Of a regression, in place of those two.
    Values probabilities{};
    Values scores{};
    Values prepared{};  ///< What the classifier saw.
};

/// A `Verdict` and an index, as numbers that lanes can hold.
template <class Value>
struct Decision {
    Value verdict;
    Value best;
};

/// For one sample, or for a block.
template <class Value>
Decision<Value> decide(std::span<const Value> input, std::span<const Value> scores,
                       std::span<const Value> distances, Values limits) {
    static constexpr auto unknown = static_cast<double>(Verdict::unknown);
    static constexpr auto invalid = static_cast<double>(Verdict::invalid);
    Value best{};
    Value highest = scores.front();
    for (std::size_t i = 1; i < scores.size(); ++i) {
        const auto better = [index = static_cast<double>(i)](double before, double score, double other) {
            return score > other ? index : before;
        };
        best = lanewise(better, best, scores[i], highest);
        highest = lanewise([](double a, double b) { return a > b ? a : b; }, scores[i], highest);
    }
    Value verdict{};
    for (std::size_t i = 0; i < limits.size(); ++i)
        verdict =
            lanewise([limit = limits[i]](double before,
                                         double distance) { return distance <= limit ? before : unknown; },
                     verdict, distances[i]);
    const auto if_finite = [](double before, double a, double b) {
        return std::isfinite(a + b) ? before : invalid;
    };
    return {lanewise(if_finite, verdict, sum(input), sum(scores)), best};
}

/// Many threads may predict at once, each with its own scratch memory.
class Predictor {
public:
    /// `file` must be aligned to 8 bytes, and outlive the predictor.
    static std::variant<Predictor, Problem> open(std::string_view file);

    const schema::Model& model() const { return *model_; }
    const Runner& runner() const { return runner_; }
    std::size_t input_size() const { return runner_.size_of(0); }
    std::size_t prepared_size() const { return runner_.size_of(model_->prepared()); }
    std::size_t scratch_size() const { return runner_.scratch_size(); }

    /// An input with a value that is not finite is `invalid`.
    Outcome predict(Values input, std::span<double> scratch) const;

private:
    Predictor(const schema::Model& model, Runner runner) : model_(&model), runner_(std::move(runner)) {}

    bool is_whole() const;
    bool passes_check() const;

    const schema::Model* model_;
    Runner runner_;
};

}  // namespace albedo::predict
