#include "calibration/band_identity.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"

namespace albedo::calibration {
namespace {

constexpr double least_separation = 0.02;
constexpr double tolerance = 0.05;

/// On the tile where they differ most.
double distance(const Tiles& a, std::size_t band_of_a, const Tiles& b, std::size_t band_of_b) {
    double largest = 0;
    for (std::size_t tile = 0; tile < a.size(); ++tile) {
        const double difference = std::abs(a[tile][band_of_a] - b[tile][band_of_b]);
        largest = std::isnan(difference) ? HUGE_VAL : std::max(largest, difference);
    }
    return largest;
}

}  // namespace

void check_tiles(const Axis& bands, const Tiles& known) {
    for (std::size_t band = 0; band < bands.size(); ++band)
        for (std::size_t other = 0; other < band; ++other)
            if (distance(known, band, known, other) < least_separation)
                fail(ErrorCode::usage,
                     "the tiles cannot tell {:g} from {:g} nm; add one that differs there by {}",
                     bands.values[other], bands.values[band], least_separation);
}

void check_band_identity(const Axis& bands, const Tiles& known, const Tiles& measured) {
    for (std::size_t band = 0; band < bands.size(); ++band) {
        std::size_t nearest = band;
        for (std::size_t other = 0; other < bands.size(); ++other)
            if (distance(measured, band, known, other) < distance(measured, band, known, nearest))
                nearest = other;
        if (distance(measured, band, known, nearest) > tolerance)
            fail(ErrorCode::mismatch,
                 "at {:g} nm the tiles do not read as their files say; check the tiles, their order and that "
                 "LED",
                 bands.values[band]);
        if (nearest != band)
            fail(ErrorCode::mismatch,
                 "the band listed as {:g} nm reads like {:g} nm; check the LED cables against the rig file",
                 bands.values[band], bands.values[nearest]);
    }
}

}  // namespace albedo::calibration
