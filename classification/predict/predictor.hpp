// The embeddable runtime: no threads, no exceptions of its own, and no allocation once a model is open.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "predict/operators.hpp"

namespace albedo::predict {

inline constexpr std::uint32_t format_version = 1;

/// The CRC-32 that ends a model file.
std::uint32_t checksum(std::string_view bytes);

enum class Problem { not_a_model, damaged, too_new, misaligned };
enum class Verdict { known, unknown, invalid };

struct Outcome {
    Verdict verdict = Verdict::invalid;
    std::size_t best = 0;  ///< Has no meaning if the verdict is `invalid`.
    double confidence = 0;
    double value = 0;  ///< Of a regression, in place of those two.
};

/// Many threads may predict at once, each with its own scratch memory.
class Predictor {
public:
    /// `file` must be aligned to 8 bytes, and outlive the predictor.
    static std::variant<Predictor, Problem> open(std::string_view file);

    const schema::Model& model() const { return *model_; }
    std::size_t input_size() const { return ends_.front(); }
    std::size_t scratch_size() const { return ends_.back() - ends_.front(); }

    /// An input with a value that is not finite is `invalid`.
    Outcome predict(Values input, std::span<double> scratch) const;

private:
    explicit Predictor(const schema::Model& model) : model_(&model) {}

    bool lay_out();
    std::size_t size_of(std::size_t node) const { return ends_[node] - (node == 0 ? 0 : ends_[node - 1]); }

    const schema::Model* model_;
    std::vector<std::size_t> ends_;  ///< Of the input and of each node's output, if they lay side by side.
};

}  // namespace albedo::predict
