// What the virtual head's lens makes of the things in front of it. Lengths are in nominal pixels, from the
// middle of the view.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "albedo/seed.hpp"
#include "virtual/random.hpp"

namespace albedo::simulation {

inline constexpr double mm_per_pixel = 0.04;

struct Ellipse {
    Point centre;
    double semi_major = 0;
    double semi_minor = 0;
    double angle = 0;
};

/// How many seeds lie apart from each other on a tray of this size.
std::size_t tray_capacity(int width, int height);

/// `touching` is the share of them that touch another.
std::vector<Ellipse> lay_seeds(int width, int height, std::size_t count, double touching, Random random);

int dot_pitch(int width, int height);
std::vector<Ellipse> lay_dots(int width, int height);

/// Off-centre barrel distortion, with a magnification and a shift that depend on the colour.
class Lens {
public:
    Lens(int width, int height, double wavelength_nm, double distortion);

    /// The point that a pixel looks at.
    Point object_at(Point pixel) const;

    /// Blends `reflectance` into the pixels that see `shape`, whose edge is blurred over a pixel and a half.
    void paint(const Ellipse& shape, float reflectance, std::span<float> image) const;

private:
    int width_;
    int height_;
    Point axis_;
    Point shift_;
    double magnification_;
    double second_order_;
    double fourth_order_;
};

}  // namespace albedo::simulation
