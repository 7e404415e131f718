#include "formats/preview.hpp"

#include <cmath>

#include "core/statistics.hpp"

namespace albedo::formats {
namespace {

/// The bands that stand for red, green and blue.
std::array<std::size_t, 3> colour_bands(const Axis& axis) {
    if (axis.unit == AxisUnit::index && axis.size() == 3) return {0, 1, 2};
    if (axis.unit != AxisUnit::nanometre || std::ranges::min(axis.values) > 550)
        return {axis.size() * 3 / 4, axis.size() / 2, axis.size() / 4};
    const auto nearest = [&](double nm) -> std::size_t {
        return std::ranges::min_element(axis.values, {}, [&](double each) { return std::abs(each - nm); }) -
               axis.values.begin();
    };
    return {nearest(630), nearest(540), nearest(460)};
}

}  // namespace

Picture preview(const CubeSource& cube) {
    const auto bands = colour_bands(cube.info.axis);
    std::vector<float> rgb(3 * cube.whole().pixels());
    cube.each_piece([&](const Piece& piece, std::span<const float> values) {
        for (std::size_t colour = 0; colour < 3; ++colour) {
            if (bands.at(colour) < piece.first_band || bands.at(colour) >= piece.first_band + piece.bands)
                continue;
            for (std::size_t pixel = piece.first_line * piece.width;
                 const float value : piece.band(values, bands.at(colour) - piece.first_band))
                rgb[3 * pixel++ + colour] = value;
        }
    });
    std::vector<double> sample(std::min<std::size_t>(rgb.size(), 30'000));
    for (std::size_t i = 0; i < sample.size(); ++i)
        sample[i] = rgb[sample.size() == rgb.size() ? i : spread_index(i, rgb.size())];
    const double black = std::fmin(quantile(sample, 0.005), 0);
    const double range = quantile(sample, 0.995) - black;

    Picture picture{cube.info.width, cube.info.height, std::vector<std::uint8_t>(rgb.size())};
    for (std::size_t i = 0; i < rgb.size(); ++i) {
        const bool invalid = count_nan(std::span(rgb).subspan(i - i % 3, 3)) > 0;
        const double level =
            invalid ? (i % 3 == 1 ? 0 : 1) : std::fmin(std::fmax((rgb[i] - black) / range, 0), 1);
        picture.rgb[i] = static_cast<std::uint8_t>(std::lround(255 * level));
    }
    return picture;
}

}  // namespace albedo::formats
