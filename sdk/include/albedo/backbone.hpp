// Features from pretrained networks. Only the calls that run a network need ONNX Runtime.
#pragma once

#include <string>
#include <vector>

#include "albedo/model.hpp"
#include "albedo/progress.hpp"
#include "albedo/table.hpp"

namespace albedo {

/// An ONNX file that turns an RGB picture into numbers.
struct Backbone {
    std::string name{};
    std::string checksum{};  ///< The file's CRC-64/XZ.
};

/// Tries the file, and keeps a copy under $ALBEDO_HOME, where models look for it.
Backbone install_backbone(const std::string& path);

std::vector<Backbone> installed_backbones();

/// Those that the model needs.
std::vector<Backbone> backbones_of(const Model& model);

struct ImageOptions {
    /// Files, or the names or checksums of installed ones. With any, their features replace all others.
    std::vector<std::string> backbones{};

    /// The side of the square that a network is shown of each seed, in the unit of sizes. By default the
    /// longest seed fits.
    double window = 0;

    Model model{};            ///< In place of those two: gives the features that this model needs.
    double mm_per_pixel = 0;  ///< Of photos and cubes.
    std::string portraits{};  ///< A folder for what the first network is shown.
    bool overwrite = false;   ///< Those pictures.
#ifndef SWIG
    Progress progress{};
#endif
};

/// Whether it is a photo, a cube, or a folder with a folder of those for each class.
bool holds_images(const std::string& path);

/// A row for each seed in all of those, or in runs. A class's folder gives its name as `label`.
Table read_images(const std::vector<std::string>& paths, const ImageOptions& options = {});

}  // namespace albedo
