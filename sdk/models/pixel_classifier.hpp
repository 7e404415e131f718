#pragma once

#include <span>
#include <string>
#include <vector>

#include "imaging/image.hpp"
#include "sdk/models/input.hpp"
#include "sdk/models/model.hpp"

namespace albedo {

/// Classifies an image in blocks of pixels, on one thread. The model and the image must outlive it.
class PixelClassifier {
public:
    PixelClassifier(const Model::Impl& model, const imaging::Image& image, const PredictOptions& options);
    PixelClassifier(const PixelClassifier&) = delete;
    PixelClassifier& operator=(const PixelClassifier&) = delete;

    const std::vector<std::string>& warnings() const { return input_.warnings; }

    /// After the classes' indices come those of `unknown` and `invalid`.
    void classify_line(int y, std::span<float> indices);

private:
    void gather(std::size_t first);
    void classify_block(std::span<float> indices);

    const imaging::Image& image_;
    const predict::schema::Model& model_;
    predict::Runner runner_;
    Table pixel_;
    ModelInput input_;
    std::vector<float> planes_;
    std::vector<predict::Lanes> block_;
    std::vector<predict::Lanes> scratch_;
    std::vector<double> spare_;
};

}  // namespace albedo
