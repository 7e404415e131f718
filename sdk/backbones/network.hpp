#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/picture.hpp"

namespace albedo::backbones {

/// An ONNX network, run by ONNX Runtime on the caller's thread. Any number of threads may use it.
class Network {
public:
    /// Its one input must be floats of 1 x 3 x side x side. Its first output is the features.
    explicit Network(std::string_view file);

    int side() const { return side_; }
    std::size_t feature_count() const { return feature_count_; }

    /// Scales the colours by ImageNet's mean and deviation.
    std::vector<float> features_of(const Picture& picture) const;

private:
    std::shared_ptr<void> session_;
    std::string input_;
    std::string output_;
    int side_ = 0;
    std::size_t feature_count_ = 0;
};

}  // namespace albedo::backbones
