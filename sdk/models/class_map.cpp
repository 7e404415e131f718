#include "albedo/class_map.hpp"

#include <algorithm>

#include "albedo/files.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/png.hpp"
#include "imaging/overlay.hpp"
#include "sdk/models/input.hpp"
#include "sdk/models/model.hpp"

namespace albedo {
namespace {

/// Makes the table a row for each pixel of a line of the image.
void read_line(const imaging::Image& image, int y, Table& pixels) {
    const auto width = static_cast<std::size_t>(image.info.width);
    const std::size_t bands = image.bands();
    thread_local std::vector<float> planes;
    planes.resize(bands * width);
    for (std::size_t band = 0; band < bands; ++band)
        image.fill(band, {0, y, image.info.width, 1}, std::span(planes).subspan(band * width, width));
    pixels.spectra.resize(planes.size());
    for (std::size_t x = 0; x < width; ++x)
        for (std::size_t band = 0; band < bands; ++band)
            pixels.spectra[x * bands + band] = planes[band * width + x];
}

}  // namespace

ClassMap::ClassMap(const Model& model, const Cube& cube, const PredictOptions& options)
    : names_(model.info().classes),
      indices_(CubeInfo{cube.info().width, cube.info().height, Axis{AxisUnit::index, {1}}, Quantity::unstated,
                        cube.info().mm_per_pixel}) {
    if (names_.empty() || !model.info().features.empty())
        fail(ErrorCode::mismatch,
             "a class map needs a model that classifies spectra alone; train one on painted pixels");
    const std::size_t unknown = names_.size();
    names_.insert(names_.end(), {"unknown", "invalid"});
    const imaging::Image image = imaging::image_of(cube);
    const Model::Impl& impl = model.impl();
    const std::vector<Region> pieces = imaging::strips(cube.frame(), 16);
    parallel_for(pieces.size(), [&](std::size_t index) {
        const Region piece = pieces[index];
        Table pixels{.axis = image.info.axis, .quantity = image.info.quantity};
        const ModelInput input(*impl.predictor.model().input(), impl.info, pixels, options);
        if (index == 0) warnings_ = input.warnings;
        auto out = indices_.values().subspan(static_cast<std::size_t>(piece.y) * piece.width).begin();
        for (int y = piece.y; y < piece.y + piece.height; ++y) {
            read_line(image, y, pixels);
            for (int x = 0; x < piece.width; ++x) {
                const predict::Outcome pixel = impl.run(input.row(x));
                *out++ = static_cast<float>(pixel.verdict == predict::Verdict::known     ? pixel.best
                                            : pixel.verdict == predict::Verdict::unknown ? unknown
                                                                                         : unknown + 1);
            }
        }
    });
    counts_.resize(names_.size());
    for (const float index : indices_.values()) ++counts_[static_cast<std::size_t>(index)];
}

void ClassMap::write(const std::string& path, bool overwrite) const {
    if (lower(Path(path).extension().string()) != ".png") return write_cube(indices_, path, overwrite);
    formats::write_png(imaging::draw_class_map(indices_, names_), path, overwrite);
}

}  // namespace albedo
