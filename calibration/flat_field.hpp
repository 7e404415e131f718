// The white and dark references of one band.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/large_pages.hpp"

namespace albedo::calibration {

/// R = dark_reflectance + (white_reflectance - dark_reflectance) * (R0 - D) / (W - D).
/// A pixel whose white is not above its dark is invalid.
template <class Sample>
struct FlatField {
    LargeVector<Sample> white;  ///< A whole frame, or one line that stands for every line.
    LargeVector<Sample> dark;
    double counts_per_step = 1;  ///< The unit of `white` and `dark`.
    double saturation = 0;       ///< Raw counts from here up are invalid.
    double white_reflectance = 1;
    double dark_reflectance = 0;

    std::size_t invalid_count() const {
        std::size_t count = 0;
        for (std::size_t i = 0; i < white.size(); ++i) count += white[i] > dark[i] ? 0 : 1;
        return count;
    }
};

/// A reference's mean counts, NaN where it saturated, and the squares of their standard errors.
struct Reference {
    LargeVector<float> mean;
    LargeVector<float> error2;
};

/// Averages frames, or the lines of a push-broom's reference.
class Average {
public:
    Average(std::size_t pixels, double saturation);

    template <class Sample>
    void add(std::span<const Sample> frame);

    Reference result() &&;

private:
    float saturation_;
    std::size_t frames_ = 0;
    LargeVector<float> mean_;
    LargeVector<float> squares_;
};

/// A reference of one frame, whose noise is estimated from the differences between neighbouring lines.
Reference single_frame(std::span<const float> frame, int width, double saturation);

/// Invalid where either saturated, or where W - D is under three standard errors.
FlatField<float> flat_field(Reference white, Reference dark, double saturation);

/// For a sensor's own references. Also invalidates dead pixels, and halves the size by keeping 16 bits over
/// the sensor's range, a rounding far below its noise.
FlatField<std::uint16_t> sensor_flat_field(const Reference& white, const Reference& dark, double saturation);

/// A few thousand pixels spread over the frame, without NaNs.
template <class Sample>
std::vector<double> spread_sample(std::span<const Sample> frame);

/// Their mean.
template <class Sample>
double mean_level(std::span<const Sample> frame);

/// Their median.
double median_level(std::span<const float> frame);

}  // namespace albedo::calibration
