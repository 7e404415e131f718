#include "sdk/models/pixel_classifier.hpp"

#include <algorithm>

namespace albedo {
namespace {

using predict::lane_count;

/// So many pixels of a line are read at once.
constexpr std::size_t stretch = 32 * lane_count;

}  // namespace

PixelClassifier::PixelClassifier(const Model::Impl& model, const imaging::Image& image,
                                 const PredictOptions& options)
    : image_(image),
      model_(model.predictor.model()),
      runner_(model.predictor.runner().only_for({model_.scores(), model_.distances()})),
      pixel_{.axis = image.info.axis, .quantity = image.info.quantity},
      input_(*model_.input(), model.info, pixel_, options),
      planes_(image.bands() * stretch),
      block_(model.predictor.input_size()),
      scratch_(runner_.scratch_size()),
      spare_(block_.size() + scratch_.size()) {
    pixel_.spectra.resize(image.bands());
}

void PixelClassifier::classify_line(int y, std::span<float> indices) {
    for (std::size_t x = 0; x < indices.size(); x += stretch) {
        const std::size_t count = std::min(stretch, indices.size() - x);
        for (std::size_t band = 0; band < image_.bands(); ++band)
            image_.fill(band, {static_cast<int>(x), y, static_cast<int>(count), 1},
                        std::span(planes_).subspan(band * stretch, count));
        for (std::size_t first = 0; first < count; first += lane_count) {
            gather(first);
            classify_block(indices.subspan(x + first, std::min(lane_count, count - first)));
        }
    }
}

/// Lanes beyond the end of a line take leftovers, and are dropped.
void PixelClassifier::gather(std::size_t first) {
    if (input_.takes_rows_as_they_are()) {
        for (std::size_t band = 0; band < image_.bands(); ++band)
            std::copy_n(&planes_[band * stretch + first], lane_count, block_[band].begin());
        return;
    }
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
        for (std::size_t band = 0; band < image_.bands(); ++band)
            pixel_.spectra[band] = planes_[band * stretch + first + lane];
        for (std::size_t i = 0; const double value : input_.row(0)) block_[i++][lane] = value;
    }
}

void PixelClassifier::classify_block(std::span<float> indices) {
    const predict::Block block = block_;
    runner_.run(block, scratch_, spare_);
    const predict::Block scores = runner_.output(model_.scores(), block, scratch_);
    const predict::Decision decided = predict::decide(
        block, scores, runner_.output(model_.distances(), block, scratch_), predict::view(model_.limits()));
    // `unknown` and `invalid` follow the classes as they follow `known`.
    const auto index = [last = static_cast<double>(scores.size() - 1)](double verdict, double best) {
        const double beyond = last + verdict;
        return beyond == last ? best : beyond;
    };
    std::copy_n(predict::lanewise(index, decided.verdict, decided.best).begin(), indices.size(),
                indices.begin());
}

}  // namespace albedo
