#include "imaging/colour.hpp"

#include <algorithm>
#include <cmath>

#include <opencv2/core.hpp>

#include "core/parallel.hpp"
#include "core/statistics.hpp"

namespace albedo::imaging {
namespace {

constexpr double first_nm = 380;
constexpr double step_nm = 10;

/// The CIE's 1931 colour-matching functions x, y and z, and its illuminant D65.
constexpr std::array<std::array<double, 4>, 36> cie{{
    {0.00137, 0.00004, 0.00645, 49.975}, {0.00424, 0.00012, 0.02005, 54.648},
    {0.01431, 0.0004, 0.06785, 82.755},  {0.04351, 0.00121, 0.2074, 91.486},
    {0.13438, 0.004, 0.6456, 93.432},    {0.2839, 0.0116, 1.3856, 86.682},
    {0.34828, 0.023, 1.74706, 104.86},   {0.3362, 0.038, 1.77211, 117.01},
    {0.2908, 0.06, 1.6692, 117.81},      {0.19536, 0.09098, 1.28764, 114.86},
    {0.09564, 0.13902, 0.81295, 115.92}, {0.03201, 0.20802, 0.46518, 108.81},
    {0.0049, 0.323, 0.272, 109.35},      {0.0093, 0.503, 0.1582, 107.8},
    {0.06327, 0.71, 0.07825, 104.79},    {0.1655, 0.862, 0.04216, 107.69},
    {0.2904, 0.954, 0.0203, 104.41},     {0.43345, 0.99495, 0.00875, 104.05},
    {0.5945, 0.995, 0.0039, 100},        {0.7621, 0.952, 0.0021, 96.334},
    {0.9163, 0.87, 0.00165, 95.788},     {1.0263, 0.757, 0.0011, 88.686},
    {1.0622, 0.631, 0.0008, 90.006},     {1.0026, 0.503, 0.00034, 89.599},
    {0.85445, 0.381, 0.00019, 87.699},   {0.6424, 0.265, 0.00005, 83.289},
    {0.4479, 0.175, 0.00002, 83.699},    {0.2835, 0.107, 0, 80.027},
    {0.1649, 0.061, 0, 80.215},          {0.0874, 0.032, 0, 82.278},
    {0.04677, 0.017, 0, 78.284},         {0.0227, 0.00821, 0, 69.721},
    {0.01136, 0.0041, 0, 71.609},        {0.00579, 0.00209, 0, 74.349},
    {0.0029, 0.00105, 0, 61.604},        {0.00144, 0.00052, 0, 69.886},
}};

/// From linear sRGB to X, Y and Z, each as a share of the white's.
cv::Matx33d tristimulus_of_rgb() {
    const cv::Matx33d absolute(0.4124, 0.3576, 0.1805, 0.2126, 0.7152, 0.0722, 0.0193, 0.1192, 0.9505);
    return cv::Matx33d::diag(cv::Vec3d::ones().div(absolute * cv::Vec3d::ones())) * absolute;
}

double decoded(double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

double encoded(double light) {
    return light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

/// The bands in rising order of wavelength, each after its wavelength.
using Bands = std::vector<std::pair<double, std::size_t>>;

Bands by_wavelength(const Axis& axis) {
    Bands bands;
    for (const double nm : (axis.unit == AxisUnit::index ? axis : axis.in(AxisUnit::nanometre)).values)
        bands.emplace_back(nm, bands.size());
    std::ranges::sort(bands);
    return bands;
}

bool covers_visible(const Bands& bands) {
    constexpr double blue_nm = 450;
    constexpr double red_nm = 650;
    constexpr double widest_gap_nm = 60;
    return bands.front().first <= blue_nm && bands.back().first >= red_nm &&
           std::ranges::adjacent_find(bands, [](const auto& low, const auto& high) {
               return high.first > blue_nm && low.first < red_nm && high.first - low.first > widest_gap_nm;
           }) == bands.end();
}

/// The spectrum runs straight from band to band, and level beyond the last.
std::vector<cv::Vec3d> tristimulus_weights(const Bands& bands) {
    std::vector<cv::Vec3d> weights(bands.size());
    cv::Vec3d white;
    // Each nanometre, so that every band of a finely sampled cube has its part.
    for (int offset = 0; offset < std::ssize(cie) * step_nm - step_nm; ++offset) {
        const auto row = static_cast<std::size_t>(offset / step_nm);
        const auto value = [&](std::size_t column) {
            return std::lerp(cie.at(row).at(column), cie.at(row + 1).at(column),
                             offset / step_nm - static_cast<double>(row));
        };
        const cv::Vec3d seen = cv::Vec3d(value(0), value(1), value(2)) * value(3);
        const double nm = first_nm + offset;
        const auto high =
            std::ranges::upper_bound(bands.begin() + 1, bands.end() - 1, nm, {}, &Bands::value_type::first);
        const auto low = high - 1;
        const double share =
            std::clamp((nm - low->first) / std::max(high->first - low->first, 1e-9), 0.0, 1.0);
        weights[low->second] += seen * (1 - share);
        weights[high->second] += seen * share;
        white += seen;
    }
    for (cv::Vec3d& weight : weights) weight = cv::Vec3d(weight.div(white).val);
    return weights;
}

/// The byte for each of many even steps from black to white.
using Levels = std::array<std::uint8_t, (1 << 14) + 1>;

Levels levels_by(double (*curve)(double)) {
    Levels levels{};
    for (double step = 0; std::uint8_t& level : levels)
        level = cv::saturate_cast<uchar>(255 * curve(step++ / (levels.size() - 1)));
    return levels;
}

/// `light` has a row for each channel. An invalid pixel gets `mark` in red and blue.
void encode(const cv::Mat1f& light, const Levels& levels, std::uint8_t mark, std::uint8_t* out) {
    cv::Mat1w steps;
    cv::Mat(cv::min(light, 1)).convertTo(steps, CV_16U, static_cast<double>(levels.size() - 1));
    const std::array values{light[0], light[1], light[2]};
    const std::array places{steps[0], steps[1], steps[2]};
    for (int i = 0, count = light.cols; i < count; ++i, out += 3) {
        const bool invalid = std::isunordered(values[0][i], values[1][i]) || std::isnan(values[2][i]);
        out[0] = invalid ? mark : levels[places[0][i]];
        out[1] = invalid ? 0 : levels[places[1][i]];
        out[2] = invalid ? mark : levels[places[2][i]];
    }
}

}  // namespace

Observer::Observer(const Image& image) : image_(image.unclipped()), weights_(image.bands()) {
    const Bands bands = by_wavelength(image.info.axis);
    covers_visible_ = image.info.axis.unit != AxisUnit::index &&
                      image.info.quantity != Quantity::absorbance && covers_visible(bands);
    white_ = image.is_photo()                               ? image.info.saturation
             : image.info.quantity == Quantity::reflectance ? 1
             : image.info.quantity == Quantity::percent     ? 100
                                                            : 0;
    if (covers_visible_) {
        const cv::Matx33d to_rgb = tristimulus_of_rgb().inv();
        std::ranges::transform(tristimulus_weights(bands), weights_.begin(), [&](const cv::Vec3d& weight) {
            const cv::Vec3d rgb = to_rgb * weight;
            return Triple{rgb[0], rgb[1], rgb[2]};
        });
        return;
    }
    for (std::size_t channel = 0; channel < 3; ++channel)
        weights_[image.is_photo() ? channel : bands[(5 - 2 * channel) * bands.size() / 6].second][channel] =
            1;
}

Colour Observer::colour_of(std::span<const double> spectrum) const {
    if (!sees_colour()) return {};
    cv::Vec3d rgb;
    for (std::size_t band = 0; band < spectrum.size(); ++band)
        if (const double value = spectrum[band] / white_; weights_[band] != Triple{})
            rgb += cv::Vec3d(weights_[band].data()) * (image_.is_photo() ? decoded(value) : value);
    static const cv::Matx33d to_tristimulus = tristimulus_of_rgb();
    cv::Vec3d f = to_tristimulus * rgb;
    for (double& value : f.val)
        value = value > 216.0 / 24389 ? std::cbrt(value) : (value * 24389 / 27 + 16) / 116;
    const double a = 500 * (f[0] - f[1]);
    const double b = 200 * (f[1] - f[2]);
    return {116 * f[1] - 16, a, b, std::hypot(a, b), std::atan2(b, a)};
}

double Observer::exposure() const {
    constexpr int rows = 32;
    if (white_ > 0) return 1 / white_;
    const auto green = std::ranges::max_element(weights_, {}, [](const Triple& weight) { return weight[1]; });
    std::vector<double> sample;
    for (int row = 0; row < rows; ++row)
        std::ranges::copy(
            image_.read(green - weights_.begin(), {0, row * image_.info.height / rows, image_.info.width, 1}),
            std::back_inserter(sample));
    return 1 / std::fmax(1.3 * quantile(sample, 0.99), 1e-6);
}

Picture Observer::picture(Region region, bool mark_invalid) const {
    static const Levels linear = levels_by(encoded);
    static const Levels as_they_are = levels_by([](double share) { return share; });
    const double gain = exposure();
    Picture picture{region.width, region.height, std::vector<std::uint8_t>(3 * region.pixels())};
    const std::vector<Region> pieces = strips(region, 4);
    parallel_for(pieces.size(), [&](std::size_t index) {
        const std::size_t pixels = pieces[index].pixels();
        cv::Mat1f values(1, static_cast<int>(pixels));
        cv::Mat1f light(3, values.cols, 0.0F);
        for (std::size_t band = 0; band < weights_.size(); ++band) {
            if (weights_[band] == Triple{}) continue;
            image_.fill(band, pieces[index], {values[0], pixels});
            for (int channel = 0; const double weight : weights_[band]) {
                cv::Mat1f plane = light.row(channel++);
                cv::scaleAdd(values, weight * gain, plane, plane);
            }
        }
        encode(light, image_.is_photo() ? as_they_are : linear, mark_invalid ? 255 : 0,
               &picture.rgb[3 * static_cast<std::size_t>(pieces[index].y - region.y) * region.width]);
    });
    return picture;
}

}  // namespace albedo::imaging
