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
    if (reinterpret_cast<std::uintptr_t>(file.data()) % alignof(double) != 0) return Problem::misaligned;
    if (file.size() < 16 || !schema::ModelBufferHasIdentifier(file.data())) return Problem::not_a_model;
    const std::string_view body = file.substr(0, file.size() - sizeof stored);
    std::memcpy(&stored, file.substr(body.size()).data(), sizeof stored);
    if (body.size() >= FLATBUFFERS_MAX_BUFFER_SIZE || stored != checksum(body)) return Problem::damaged;

    flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(body.data()), body.size());
    if (!schema::VerifyModelBuffer(verifier)) return Problem::damaged;
    Predictor predictor(*schema::GetModel(body.data()));
    if (predictor.model().version() > format_version) return Problem::too_new;
    if (!predictor.lay_out()) return Problem::damaged;
    return predictor;
}

bool Predictor::lay_out() {
    const schema::Input& input = *model_->input();
    ends_ = {view(input.axis()).size() + flatbuffers::VectorLength(input.features())};
    if (input_size() == 0) return false;
    for (const schema::Node* node : *model_->nodes()) {
        if (node->source() >= ends_.size() || !is_sound(*node, size_of(node->source()))) return false;
        ends_.push_back(ends_.back() + node->size());
    }
    const auto gives = [&](std::size_t node, std::size_t size) {
        return node < ends_.size() && size_of(node) == size;
    };
    return gives(model_->output(), std::max(model_->classes()->size(), 1U)) &&
           gives(model_->distances(), view(model_->limits()).size());
}

Outcome Predictor::predict(Values input, std::span<double> scratch) const {
    if (!std::isfinite(sum(input))) return {};
    const auto space = [&](std::size_t node) {
        return scratch.subspan(ends_[node - 1] - input_size(), size_of(node));
    };
    const auto output = [&](std::size_t node) { return node == 0 ? input : space(node); };
    for (std::size_t index = 1; const schema::Node* node : *model_->nodes())
        apply(*node, output(node->source()), space(index++));

    const Values probabilities = output(model_->output());
    const auto best = std::ranges::max_element(probabilities);
    if (std::isnan(*best)) return {};
    const bool usual =
        std::ranges::equal(output(model_->distances()), view(model_->limits()), std::less_equal());
    const Verdict verdict = usual ? Verdict::known : Verdict::unknown;
    if (model_->classes()->size() == 0) return {.verdict = verdict, .value = *best};
    return {verdict, static_cast<std::size_t>(best - probabilities.begin()), *best};
}

}  // namespace albedo::predict
