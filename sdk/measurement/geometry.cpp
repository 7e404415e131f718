#include "albedo/geometry.hpp"

#include <algorithm>

#include "calibration/dots.hpp"
#include "calibration/geometry.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"

namespace albedo {
namespace {

Cube without_colour(const Cube& cube) {
    if (cube.bands() != 3 || cube.info().axis.unit != AxisUnit::index) return cube;
    Cube grey(CubeInfo{cube.info().width, cube.info().height, Axis{AxisUnit::index, {1}}});
    for (std::size_t colour = 0; colour < 3; ++colour)
        std::ranges::transform(cube.band(colour), grey.values(), grey.values().begin(), std::plus());
    return grey;
}

}  // namespace

GeometryFit fit_geometry(const std::vector<Cube>& images) {
    std::vector<Cube> cubes;
    std::vector<calibration::Plane> planes;
    for (const Cube& image : images) {
        const CubeInfo& info = image.info();
        if (info.width != images.front().info().width || info.height != images.front().info().height)
            fail(ErrorCode::mismatch, "image {} has {} x {} pixels, and the first has {} x {}",
                 cubes.size() + 1, info.width, info.height, images.front().info().width,
                 images.front().info().height);
        const Cube& cube = cubes.emplace_back(without_colour(image));
        for (std::size_t band = 0; band < cube.bands(); ++band)
            planes.push_back({cube.band(band), info.width, info.height});
    }
    if (planes.empty()) fail(ErrorCode::usage, "give at least one image of a dotted plate");
    const calibration::Plane middle = planes[planes.size() / 2];
    const auto pattern = calibration::find_pattern(middle);
    if (!pattern)
        fail(ErrorCode::calibration,
             "band {} shows no grid of dots; check that it is the dotted plate, and in focus",
             planes.size() / 2 + 1);
    std::vector<std::vector<Point>> dots(planes.size());
    parallel_for(planes.size(),
                 [&](std::size_t band) { dots[band] = calibration::find_dots(planes[band], *pattern); });
    return calibration::Geometry(dots, middle.width, middle.height).figures();
}

}  // namespace albedo
