#include "predict/predictor.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <boost/crc.hpp>

namespace albedo::predict {

std::uint32_t checksum(std::string_view bytes) {
    boost::crc_32_type crc;
    crc.process_bytes(bytes.data(), bytes.size());
    return crc.checksum();
}

std::variant<Predictor, Problem> Predictor::open(std::string_view file) {
    std::uint32_t stored = 0;
    if (reinterpret_cast<std::uintptr_t>(file.data()) % alignof(double) != 0) return ALBEDO_MODEL_UNREADABLE;
    if (file.size() < 16 || !schema::ModelBufferHasIdentifier(file.data())) return ALBEDO_MODEL_OTHER_FILE;
    const std::string_view body = file.substr(0, file.size() - sizeof stored);
    std::memcpy(&stored, file.substr(body.size()).data(), sizeof stored);
    if (body.size() >= FLATBUFFERS_MAX_BUFFER_SIZE || stored != checksum(body)) return ALBEDO_MODEL_DAMAGED;

    flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(body.data()), body.size());
    if (!schema::VerifyModelBuffer(verifier)) return ALBEDO_MODEL_DAMAGED;
    const schema::Model& model = *schema::GetModel(body.data());
    if (model.version() > format_version) return ALBEDO_MODEL_TOO_NEW;
    const schema::Input& input = *model.input();
    auto runner = Runner::lay_out(*model.nodes(),
                                  view(input.axis()).size() + flatbuffers::VectorLength(input.features()));
    if (!runner) return ALBEDO_MODEL_DAMAGED;
    Predictor predictor(model, std::move(*runner));
    if (!predictor.is_whole()) return ALBEDO_MODEL_DAMAGED;
    if (!predictor.passes_check()) return ALBEDO_MODEL_DISAGREES;
    return predictor;
}

bool Predictor::is_whole() const {
    const std::size_t outputs = std::max(model_->classes()->size(), 1U);
    const auto gives = [&](std::size_t node, std::size_t size) {
        return size > 0 && runner_.size_of(node) == size;
    };
    return gives(0, view(model_->check_input()).size()) && gives(model_->output(), outputs) &&
           gives(model_->scores(), outputs) && gives(model_->distances(), view(model_->limits()).size()) &&
           prepared_size() > 0;
}

bool Predictor::passes_check() const {
    std::vector<double> scratch(scratch_size());
    const Values expected = view(model_->check_scores());
    if (expected.empty()) return false;
    // Processors round sums in different orders.
    const double tolerance = 1e-5 * (1 + std::sqrt(dot(expected, expected)));
    return std::ranges::equal(predict(view(model_->check_input()), scratch).scores, expected,
                              [&](double a, double b) { return std::abs(a - b) <= tolerance; });
}

Outcome Predictor::predict(Values input, std::span<double> scratch) const {
    runner_.run(input, scratch);
    const auto output = [&](std::size_t node) { return runner_.output(node, input, scratch); };
    const Values scores = output(model_->scores());
    const Decision decision = decide(input, scores, output(model_->distances()), view(model_->limits()));
    Outcome outcome{.verdict = static_cast<Verdict>(decision.verdict),
                    .best = static_cast<std::size_t>(decision.best),
                    .scores = scores,
                    .prepared = output(model_->prepared())};
    if (outcome.verdict == Verdict::invalid) return {};
    if (model_->classes()->size() == 0) {
        outcome.value = scores.front();
    } else {
        outcome.probabilities = output(model_->output());
        outcome.confidence = outcome.probabilities[outcome.best];
    }
    return outcome;
}

}  // namespace albedo::predict
