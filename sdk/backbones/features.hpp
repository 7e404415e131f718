// Columns of a network's features. Each one's name says how it is computed, so a model that lists its
// features has recorded all that it needs.
#pragma once

#include <string>
#include <vector>

#include "albedo/backbone.hpp"
#include "core/picture.hpp"
#include "sdk/measurement/capture_data.hpp"

namespace albedo::backbones {

/// One network, and what it is shown.
struct Source {
    Backbone backbone = Backbone();
    std::string colours;  ///< As from `colours_of`.
    double window = 0;
    std::string unit;  ///< As from `unit_of`.

    /// Of the names of its columns.
    std::string prefix() const;
};

std::vector<Source> sources_of(const Model& model);

/// "colour", or which bands stand in for it.
std::string colours_of(const imaging::Image& image);

/// "mm" or "px".
std::string unit_of(const imaging::Image& image);

Picture portrait_of(const Source& source, const imaging::Image& image, const Seed& seed);

/// For each seed, those of all sources. They are NaN for a seed with invalid bands, unless it is in a photo.
std::vector<std::vector<float>> features_of(const std::vector<Source>& sources, const imaging::Image& image,
                                            const std::vector<Seed>& seeds);

std::vector<Column> columns_of(const std::vector<Source>& sources,
                               const std::vector<std::vector<float>>& rows);

/// The capture's table, with the features of any networks that the model needs.
Table input_for(const Model& model, const CaptureData& capture);

}  // namespace albedo::backbones
