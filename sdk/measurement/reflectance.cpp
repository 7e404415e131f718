#include "albedo/reflectance.hpp"

#include <algorithm>
#include <cmath>

#include "calibration/correction.hpp"
#include "core/buffer_pool.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "sdk/measurement/certificates.hpp"

namespace albedo {
namespace {

void check_counts(const Cube& cube, std::string_view role) {
    const Quantity quantity = cube.info().quantity;
    if (quantity != Quantity::counts && quantity != Quantity::unstated)
        fail(ErrorCode::mismatch, "the {} already holds {}; give raw counts", role, quantity_name(quantity));
}

void check_reference(const Cube& raw, const Cube& reference, std::string_view role, References mode) {
    const CubeInfo& ours = raw.info();
    const CubeInfo& theirs = reference.info();
    check_counts(reference, role);
    // Many programs write no wavelengths for references, or write them with fewer digits.
    const bool comparable = ours.axis.unit != AxisUnit::index && theirs.axis.unit != AxisUnit::index;
    const auto close = [](double a, double b) { return std::abs(a - b) <= 2e-4 * std::abs(a); };
    if (raw.bands() != reference.bands() ||
        (comparable && !std::ranges::equal(ours.axis.values, theirs.axis.in(ours.axis.unit).values, close)))
        fail(ErrorCode::mismatch, "the {} differs in its bands: {} against the sample's {}", role,
             theirs.axis.describe(), ours.axis.describe());
    if (ours.width != theirs.width)
        fail(ErrorCode::mismatch, "the {} differs in its width: {} samples against the sample's {}", role,
             theirs.width, ours.width);
    if (mode != References::line && ours.height != theirs.height)
        fail(ErrorCode::mismatch,
             "the {} differs in its height: {} lines against the sample's {}; for a push-broom camera use "
             "--references line",
             role, theirs.height, ours.height);
}

calibration::Reference reference_of(const Cube& cube, std::size_t band, References mode) {
    const CubeInfo& info = cube.info();
    if (mode != References::line)
        return calibration::single_frame(cube.band(band), info.width, info.saturation);
    calibration::Average average(info.width, info.saturation);
    for (std::size_t line = 0; line < static_cast<std::size_t>(info.height); ++line)
        average.add<float>(cube.band(band).subspan(line * info.width, info.width));
    return std::move(average).result();
}

}  // namespace

Cube reflectance(const Cube& raw, const Cube& white, const Cube& dark, const ReflectanceOptions& options) {
    check_counts(raw, "sample");
    check_reference(raw, white, "white reference", options.references);
    check_reference(raw, dark, "dark reference", options.references);
    const CubeInfo& info = raw.info();
    const PlateReflectance plates = plate_reflectance(options.certificates, info.axis);

    Cube result({info.width, info.height, info.axis, Quantity::reflectance, info.mm_per_pixel},
                BufferPool(0).take<float>(raw.values().size()));
    std::vector<char> mostly_valid(raw.bands());
    parallel_for(raw.bands(), [&](std::size_t band) {
        auto field = calibration::flat_field(reference_of(white, band, options.references),
                                             reference_of(dark, band, options.references), info.saturation);
        field.white_reflectance = plates.white[band];
        field.dark_reflectance = plates.dark[band];
        mostly_valid[band] = field.invalid_count() * 2 <= field.white.size() ? 1 : 0;
        calibration::correct({info.width, info.height, raw.band(band), field, {}}, raw.frame(),
                             result.band(band));
    });
    if (std::ranges::count(mostly_valid, 1) == 0)
        fail(ErrorCode::calibration,
             "in no band is the white unsaturated and clearly above the dark; check that the two are not "
             "swapped");
    return result;
}

}  // namespace albedo
