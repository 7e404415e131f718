#include "virtual/scene.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <set>

namespace albedo::simulation {
namespace {

constexpr int cell = 82;

/// The rim of the view is left free, since distortion moves things across it.
int cells_along(int pixels) {
    return static_cast<int>(pixels * 0.95) / cell;
}

bool overlap(const Ellipse& one, const Ellipse& other) {
    constexpr int points = 90;
    const std::complex<double> between(one.centre.x - other.centre.x, one.centre.y - other.centre.y);
    if (std::norm(between) > std::pow(one.semi_major + other.semi_major, 2)) return false;
    const std::complex<double> offset = between * std::polar(1.0, -other.angle);
    const std::complex<double> turn = std::polar(1.0, one.angle - other.angle);
    const std::complex<double> step = std::polar(1.0, 2 * std::numbers::pi / points);
    std::complex<double> round = 1;
    for (int i = 0; i < points; ++i, round *= step) {
        const auto at =
            offset + turn * std::complex(one.semi_major * round.real(), one.semi_minor * round.imag());
        if (std::pow(at.real() / other.semi_major, 2) + std::pow(at.imag() / other.semi_minor, 2) <= 1)
            return true;
    }
    return false;
}

/// Slides a seed towards a point until it meets another, and up to two pixels on, as round bodies overlap
/// when seen from above. Returns the one that it met.
std::size_t slide(std::vector<Ellipse>& seeds, std::size_t index, Point goal, Random& random) {
    Ellipse& seed = seeds[index];
    const double heading = std::atan2(goal.y - seed.centre.y, goal.x - seed.centre.x);
    const auto move = [&](double way) {
        seed.centre = {seed.centre.x + way * std::cos(heading), seed.centre.y + way * std::sin(heading)};
    };
    while (true) {
        for (std::size_t other = 0; other < seeds.size(); ++other)
            if (other != index && overlap(seed, seeds[other])) {
                move(random.uniform(0, 1));
                return other;
            }
        move(1);
    }
}

/// Gathers neighbours into clumps of two to four or so, until `share` of the seeds touch another.
void gather(std::vector<Ellipse>& seeds, double share, Random& random) {
    const std::vector<Ellipse> laid = seeds;
    std::vector<std::size_t> order(seeds.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    std::set<std::size_t> touching;
    for (const std::size_t anchor : order) {
        const Point goal = seeds[anchor].centre;
        std::size_t wanted = touching.contains(anchor) ? 0 : 1 + random.below(3);
        for (const std::size_t index : order) {
            if (static_cast<double>(touching.size()) >= share * static_cast<double>(seeds.size())) return;
            if (wanted == 0) break;
            if (index == anchor || touching.contains(index) ||
                std::hypot(laid[index].centre.x - goal.x, laid[index].centre.y - goal.y) > 1.6 * cell)
                continue;
            touching.insert({index, slide(seeds, index, goal, random)});
            --wanted;
        }
    }
}

}  // namespace

std::size_t tray_capacity(int width, int height) {
    return static_cast<std::size_t>(cells_along(width)) * cells_along(height);
}

std::vector<Ellipse> lay_seeds(int width, int height, std::size_t count, double touching, Random random) {
    const int columns = cells_along(width);
    const int rows = cells_along(height);
    std::vector<Ellipse> seeds;
    for (int index = 0; index < static_cast<int>(count); ++index) {
        const int row = index / columns;
        const double semi_major = random.uniform(23, 31);
        seeds.push_back({{(index % columns - (columns - 1) / 2.0) * cell + random.uniform(-5, 5),
                          (row - (rows - 1) / 2.0) * cell + random.uniform(-5, 5)},
                         semi_major,
                         semi_major * random.uniform(0.52, 0.68),
                         random.uniform(0, std::numbers::pi)});
    }
    gather(seeds, touching, random);
    return seeds;
}

int dot_pitch(int width, int height) {
    return std::clamp(std::min(width, height) / 16, 14, 50);
}

std::vector<Ellipse> lay_dots(int width, int height) {
    // Nobody puts a plate down straight.
    constexpr double turn = 0.026;
    const double pitch = dot_pitch(width, height);
    const int reach = static_cast<int>(0.6 * std::max(width, height) / pitch) + 1;
    std::vector<Ellipse> dots;
    for (int row = -reach; row <= reach; ++row)
        for (int column = -reach; column <= reach; ++column) {
            const double x = (column + 0.21) * pitch;
            const double y = (row - 0.13) * pitch;
            dots.push_back(
                {{x * std::cos(turn) - y * std::sin(turn), x * std::sin(turn) + y * std::cos(turn)},
                 pitch / 4.5,
                 pitch / 4.5});
        }
    return dots;
}

Lens::Lens(int width, int height, double wavelength_nm, double distortion)
    : width_(width), height_(height), axis_{0.012 * width, -0.008 * height} {
    const double colour = (std::clamp(wavelength_nm, 300.0, 1100.0) - 600) / 400;
    const double half_side = std::max(width, height) / 2.0;
    shift_ = {0.8 * colour, -0.5 * colour * colour};
    magnification_ = 1 + 0.003 * colour - 0.001 * colour * colour;
    second_order_ = distortion * (1 + 0.05 * colour) / std::pow(half_side, 2);
    fourth_order_ = -0.08 * distortion / std::pow(half_side, 4);
}

Point Lens::object_at(Point pixel) const {
    const double x = pixel.x - (width_ - 1) / 2.0 - axis_.x - shift_.x;
    const double y = pixel.y - (height_ - 1) / 2.0 - axis_.y - shift_.y;
    const double radius2 = x * x + y * y;
    const double stretch = (1 + radius2 * (second_order_ + radius2 * fourth_order_)) * (1 / magnification_);
    return {axis_.x + x * stretch, axis_.y + y * stretch};
}

void Lens::paint(const Ellipse& shape, float reflectance, std::span<float> image) const {
    Point pixel{shape.centre.x + width_ / 2.0, shape.centre.y + height_ / 2.0};
    for (int round = 0; round < 12; ++round) {
        const Point seen = object_at(pixel);
        pixel = {std::clamp(pixel.x + shape.centre.x - seen.x, -50.0, width_ + 50.0),
                 std::clamp(pixel.y + shape.centre.y - seen.y, -50.0, height_ + 50.0)};
    }
    const auto cosine = static_cast<float>(std::cos(shape.angle));
    const auto sine = static_cast<float>(std::sin(shape.angle));
    const double reach_x = 1.05 * std::hypot(shape.semi_major * cosine, shape.semi_minor * sine) + 2;
    const double reach_y = 1.05 * std::hypot(shape.semi_major * sine, shape.semi_minor * cosine) + 2;
    const auto per_major = static_cast<float>(1 / shape.semi_major);
    const auto per_minor = static_cast<float>(1 / shape.semi_minor);
    const int left = std::max(0, static_cast<int>(pixel.x - reach_x));
    const int right = std::min(width_ - 1, static_cast<int>(pixel.x + reach_x));
    const int bottom = std::min(height_ - 1, static_cast<int>(pixel.y + reach_y));

    for (int row = std::max(0, static_cast<int>(pixel.y - reach_y)); row <= bottom; ++row)
        for (int column = left; column <= right; ++column) {
            const Point seen = object_at({static_cast<double>(column), static_cast<double>(row)});
            const auto x = static_cast<float>(seen.x - shape.centre.x);
            const auto y = static_cast<float>(seen.y - shape.centre.y);
            const float along = (x * cosine + y * sine) * per_major;
            const float across = (y * cosine - x * sine) * per_minor;
            const float level2 = along * along + across * across;
            const float slope2 =
                along * along * per_major * per_major + across * across * per_minor * per_minor;
            const float outside = level2 < 0.25F ? -1.0F : (level2 - std::sqrt(level2)) / std::sqrt(slope2);
            const float cover = std::min(0.5F - outside / 1.5F, 1.0F);
            if (cover <= 0) continue;
            float& value = image[static_cast<std::size_t>(row) * width_ + column];
            value += cover * (reflectance - value);
        }
}

}  // namespace albedo::simulation
