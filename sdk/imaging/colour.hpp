#pragma once

#include <array>
#include <span>
#include <vector>

#include "albedo/seed.hpp"
#include "core/picture.hpp"
#include "imaging/image.hpp"

namespace albedo::imaging {

/// The CIE 1931 observer in daylight (D65), looking at an image's bands.
class Observer {
public:
    explicit Observer(const Image& image);

    /// Whether `colour_of` gives numbers: for a photo, and for reflectance in bands that cover the visible
    /// range.
    bool sees_colour() const { return white_ > 0 && (image_.is_photo() || covers_visible_); }

    /// Whether `picture` has the colours that one would see, if perhaps not the brightness.
    bool sees_hues() const { return image_.is_photo() || covers_visible_; }

    Colour colour_of(std::span<const double> spectrum) const;

    /// In sRGB. Without `sees_hues` three bands stand for red, green and blue. Invalid pixels are magenta if
    /// `mark_invalid`, and otherwise black. Values of no known scale are scaled by the whole image's.
    Picture picture(Region region, bool mark_invalid = true) const;

private:
    using Triple = std::array<double, 3>;

    double exposure() const;

    Image image_;
    bool covers_visible_ = false;
    double white_ = 0;             ///< The value of a perfect white, or 0 if that is not known.
    std::vector<Triple> weights_;  ///< From each band to linear sRGB.
};

}  // namespace albedo::imaging
