// Models of single pixels.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "albedo/cube.hpp"
#include "albedo/model.hpp"
#include "albedo/table.hpp"

namespace albedo {

/// A row to train on for each pixel that is painted in the mask. `classes` leads from colours, such as
/// "green",
/// "#00ff00" or a grey value, to labels, and other colours are left out. Without it each colour but black is
/// a class.
Table painted_pixels(const Cube& cube, const Cube& mask,
                     const std::map<std::string, std::string>& classes = {});

class ClassMap {
public:
    /// Classifies each pixel.
    ClassMap(const Model& model, const Cube& cube, const PredictOptions& options = {});

    /// The model's classes, and then "unknown" and "invalid".
    const std::vector<std::string>& names() const { return names_; }
    const std::vector<std::size_t>& counts() const { return counts_; }
    const std::vector<std::string>& warnings() const { return warnings_; }

    /// One band of indices into `names`.
    const Cube& indices() const { return indices_; }

    /// A .png is a picture with a legend. Any other name gets the indices, as from `write_cube`.
    void write(const std::string& path, bool overwrite = false) const;

private:
    std::vector<std::string> names_;
    std::vector<std::size_t> counts_;
    std::vector<std::string> warnings_;
    Cube indices_;
};

}  // namespace albedo
