#include "calibration/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "calibration/plate_map.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"

namespace albedo::calibration {

struct Geometry::Maps {
    PlateMap reference;
    std::vector<BandShift> shifts;
};

namespace {

constexpr double least_coverage = 0.5;
constexpr double worst_error_px = 0.5;

void check_count(std::size_t dots, std::size_t band) {
    if (dots < least_dots)
        fail(ErrorCode::calibration, "band {} shows {} dots in a square pattern, and {} are needed; {}",
             band + 1, dots, least_dots, "check that the dotted plate is in place and in focus");
}

Point point_of(Complex value) {
    return {value.real(), value.imag()};
}

Complex middle_of(const GeometryFit& fit) {
    return {(fit.width - 1) / 2.0, (fit.height - 1) / 2.0};
}

/// The steps on the sensor to the next column and to the next row.
std::pair<Complex, Complex> steps_at(const PlateMap& map, Complex place) {
    constexpr double small = 0.01;
    const Complex here = map(place);
    return {(map(place + small) - here) / small, (map(place + Complex(0, small)) - here) / small};
}

/// Newton's method, from `place` on.
Complex place_seen_at(const PlateMap& map, Complex seen, Complex place, int rounds) {
    const auto cross = [](Complex a, Complex b) { return (std::conj(a) * b).imag(); };
    for (int round = 0; round < rounds; ++round) {
        const auto [right, down] = steps_at(map, place);
        const Complex off = seen - map(place);
        place += Complex(cross(off, down), cross(right, off)) / cross(right, down);
    }
    return place;
}

/// The RMS distance of dots from the best straight line along each row and each column.
double line_rms(const std::vector<NumberedDot>& dots) {
    std::map<std::pair<int, double>, std::vector<Complex>> lines;
    for (const auto& [place, seen] : dots) {
        lines[{0, place.real()}].push_back(seen);
        lines[{1, place.imag()}].push_back(seen);
    }
    std::vector<Complex> distances;
    for (const auto& [name, line] : lines) {
        // A line through a few dots fits them whatever the lens does.
        if (line.size() < 4) continue;
        Complex centre;
        Complex direction2;
        for (const Complex dot : line) centre += dot / static_cast<double>(line.size());
        for (const Complex dot : line) direction2 += (dot - centre) * (dot - centre);
        const Complex turn = std::polar(1.0, -std::arg(direction2) / 2);
        for (const Complex dot : line) distances.emplace_back(((dot - centre) * turn).imag());
    }
    return rms(distances);
}

double coverage_of(const std::vector<NumberedDot>& dots, int width, int height) {
    const auto extent = [&](auto coordinate) {
        const auto [least, most] = std::ranges::minmax(dots, {}, coordinate);
        return coordinate(most) - coordinate(least);
    };
    return std::min(extent([](const NumberedDot& dot) { return dot.seen.real(); }) / width,
                    extent([](const NumberedDot& dot) { return dot.seen.imag(); }) / height);
}

void describe_lens(GeometryFit& fit, const PlateMap& map, const std::vector<NumberedDot>& dots) {
    const Lens& lens = map.lens();
    const Complex step = steps_at(map, 0).first;
    fit.dots = dots.size();
    fit.pitch_px = std::abs(step);
    fit.rotation_degrees = std::arg(step) * 180 / std::numbers::pi;
    fit.centre = point_of(lens.centre());
    const Complex outermost = std::ranges::max(dots, {}, [&](const NumberedDot& dot) {
                                  return std::norm(dot.seen - lens.centre());
                              }).place;
    fit.distortion_percent =
        100 *
        (std::abs((lens(outermost) - lens.centre()) / (lens.undistorted(outermost) - lens.centre())) - 1);

    std::vector<NumberedDot> straightened = dots;
    for (std::size_t i = 0; i < dots.size(); ++i) {
        straightened[i].seen = lens.undistorted(place_seen_at(map, dots[i].seen, dots[i].place, 1));
        fit.residuals.push_back({point_of(dots[i].seen), point_of(map.held_out_errors()[i])});
    }
    fit.line_rms_before_px = line_rms(dots);
    fit.line_rms_after_px = line_rms(straightened);
}

struct BandFit {
    BandShift shift;
    BandGeometry figures;
    std::vector<NumberedDot> dots;
    std::vector<Complex> errors;
};

BandFit fit_band(const std::vector<Point>& seen, const std::vector<NumberedDot>& reference,
                 const GeometryFit& fit, std::size_t band) {
    const DotIndex index(seen);
    std::vector<BandShift::Pair> pairs;
    for (const NumberedDot& dot : reference)
        if (const auto same = index.nearest(dot.seen, 0.3 * fit.pitch_px)) pairs.push_back({dot.seen, *same});
    check_count(2 * pairs.size() < reference.size() ? 0 : pairs.size(), band);
    BandFit result{BandShift(pairs, fit.width, fit.height)};

    std::vector<Complex> before;
    for (std::size_t i = 0, at = 0; i < pairs.size(); ++i) {
        while (reference[at].seen != pairs[i].reference) ++at;
        before.push_back(pairs[i].seen - pairs[i].reference);
        result.dots.push_back({reference[at].place, pairs[i].seen});
        const Point own = fit.residuals[at].error;
        result.errors.push_back(Complex(own.x, own.y) + result.shift.held_out_errors()[i]);
    }
    const Complex middle = middle_of(fit);
    const auto stretch = [&](Complex way) {
        return (result.shift(middle + way) - result.shift(middle - way)) / (2.0 * way);
    };
    result.figures = {pairs.size(), point_of(result.shift(middle)),
                      std::abs(1.0 + (stretch(1) + stretch({0, 1})) / 2.0), rms(before),
                      rms(result.shift.held_out_errors())};
    return result;
}

/// The undistorted grid, as a similarity from its pixels to places on the plate.
struct Grid {
    Complex middle;
    Complex middle_place;
    Complex step;  ///< From one dot to the next, in pixels.

    Complex place(int x, int y) const { return middle_place + (Complex(x, y) - middle) / step; }
};

bool stays_on_sensor(const Grid& grid, const Geometry::Maps& maps, int width, int height) {
    constexpr int probes = 32;
    constexpr double margin = 0.1;
    const auto inside = [&](int x, int y) {
        const Complex seen = maps.reference(grid.place(x, y));
        return std::ranges::all_of(maps.shifts, [&](const BandShift& shift) {
            const Complex off = seen + shift(seen) - grid.middle;
            return std::abs(off.real()) < grid.middle.real() - margin &&
                   std::abs(off.imag()) < grid.middle.imag() - margin;
        });
    };
    for (int i = 0; i <= probes; ++i) {
        const int x = i * (width - 1) / probes;
        const int y = i * (height - 1) / probes;
        if (!inside(x, 0) || !inside(x, height - 1) || !inside(0, y) || !inside(width - 1, y)) return false;
    }
    return true;
}

Grid widest_grid(const Geometry::Maps& maps, const GeometryFit& fit) {
    Grid grid{middle_of(fit), place_seen_at(maps.reference, middle_of(fit), 0, 8)};
    const auto [right, down] = steps_at(maps.reference, grid.middle_place);
    if (!(std::abs(down / right - Complex(0, 1)) < 0.25))
        fail(ErrorCode::calibration, "the dots form no square grid; use a plate with one, and lay it flat");
    double too_wide = 0.8;
    double fitting = 1.5;
    for (int round = 0; round < 20; ++round) {
        const double zoom = (too_wide + fitting) / 2;
        grid.step = right * zoom;
        (stays_on_sensor(grid, maps, fit.width, fit.height) ? fitting : too_wide) = zoom;
    }
    grid.step = right * fitting;
    return grid;
}

}  // namespace

Geometry::Geometry(const std::vector<std::vector<Point>>& dots, int width, int height)
    : figures_{.width = width, .height = height} {
    const std::size_t middle = dots.size() / 2;
    std::vector<NumberedDot> reference = number_dots(dots[middle]);
    const std::size_t numbered = reference.size();
    check_count(numbered, middle);
    figures_.coverage = coverage_of(reference, width, height);
    // High powers need many dots, and do not extrapolate.
    const int radial_terms = numbered < 60 ? 1 : numbered < 200 || figures_.coverage < 0.7 ? 2 : 4;
    Maps maps{PlateMap(reference, width, height, radial_terms)};
    figures_.outliers = numbered - reference.size();
    describe_lens(figures_, maps.reference, reference);

    std::vector<BandFit> bands(dots.size());
    parallel_for(dots.size(),
                 [&](std::size_t band) { bands[band] = fit_band(dots[band], reference, figures_, band); });
    const Lens perspective(reference, width, height, 0);
    std::vector<Complex> before;
    std::vector<Complex> after;
    for (const BandFit& band : bands) {
        maps.shifts.push_back(band.shift);
        figures_.bands.push_back(band.figures);
        figures_.registration_before_px =
            std::max(figures_.registration_before_px, band.figures.registration_before_px);
        figures_.registration_after_px =
            std::max(figures_.registration_after_px, band.figures.registration_after_px);
        for (const auto& [place, seen] : band.dots) before.push_back(seen - perspective(place));
        after.insert(after.end(), band.errors.begin(), band.errors.end());
    }
    figures_.rms_before_px = rms(before);
    figures_.rms_after_px = rms(after);
    maps_ = std::make_shared<const Maps>(std::move(maps));
}

CommonGrid Geometry::common_grid() const {
    if (figures_.coverage < least_coverage)
        fail(ErrorCode::calibration,
             "the dots span only {:.0f}% of the view; centre the plate, or use a larger one",
             100 * figures_.coverage);
    if (const double error = std::max(figures_.rms_after_px, figures_.registration_after_px);
        !(error <= worst_error_px))
        fail(ErrorCode::calibration,
             "the dots lie {:.2f} px off a smooth pattern; clean the plate and lay it flat", error);
    const Grid grid = widest_grid(*maps_, figures_);
    CommonGrid result{std::vector<Warp>(maps_->shifts.size()), std::abs(grid.step)};
    for (int y = 0; y < Warp::nodes(figures_.height) * Warp::spacing; y += Warp::spacing)
        for (int x = 0; x < Warp::nodes(figures_.width) * Warp::spacing; x += Warp::spacing) {
            const Complex seen = maps_->reference(grid.place(x, y));
            for (std::size_t band = 0; Warp& warp : result.warps) {
                const Complex shift = seen + maps_->shifts[band++](seen) - Complex(x, y);
                warp.shift_x.push_back(static_cast<float>(shift.real()));
                warp.shift_y.push_back(static_cast<float>(shift.imag()));
            }
        }
    return result;
}

}  // namespace albedo::calibration
