#include "albedo/class_map.hpp"

#include <algorithm>

#include "albedo/files.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/png.hpp"
#include "imaging/overlay.hpp"
#include "sdk/models/pixel_classifier.hpp"

namespace albedo {

ClassMap::ClassMap(const Model& model, const Cube& cube, const PredictOptions& options)
    : names_(model.info().classes),
      indices_(CubeInfo{cube.info().width, cube.info().height, Axis{AxisUnit::index, {1}}, Quantity::unstated,
                        cube.info().mm_per_pixel}) {
    if (names_.empty() || !model.info().features.empty())
        fail(ErrorCode::mismatch,
             "a class map needs a model that classifies spectra alone; train one on painted pixels");
    names_.insert(names_.end(), {"unknown", "invalid"});
    const imaging::Image image = imaging::image_of(cube);
    const std::vector<Region> pieces = imaging::strips(cube.frame(), 16);
    std::vector counts(pieces.size(), std::vector<std::size_t>(names_.size()));
    parallel_for(pieces.size(), [&](std::size_t index) {
        const Region piece = pieces[index];
        PixelClassifier classifier(model.impl(), image, options);
        if (index == 0) warnings_ = classifier.warnings();
        for (int y = piece.y; y < piece.y + piece.height; ++y) {
            const auto line =
                indices_.values().subspan(static_cast<std::size_t>(y) * piece.width, piece.width);
            classifier.classify_line(y, line);
            for (const float chosen : line) ++counts[index][static_cast<int>(chosen)];
        }
    });
    counts_.resize(names_.size());
    for (const auto& some : counts) std::ranges::transform(counts_, some, counts_.begin(), std::plus());
}

void ClassMap::write(const std::string& path, bool overwrite) const {
    if (lower(Path(path).extension().string()) != ".png") return write_cube(indices_, path, overwrite);
    formats::write_png(imaging::draw_class_map(indices_, names_, counts_), path, overwrite);
}

}  // namespace albedo
