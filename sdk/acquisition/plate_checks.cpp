#include "sdk/acquisition/plate_checks.hpp"

#include <fmt/format.h>

#include "calibration/defects.hpp"
#include "calibration/dots.hpp"
#include "core/fail.hpp"
#include "core/statistics.hpp"

namespace albedo::acquisition {
namespace {

// Shares of the sensor's range, for a white that reflects everything.
constexpr double most_stray = 0.004;
constexpr double dead_below = 0.02;
constexpr double nothing_below = 0.1;
constexpr double weak_below = 0.2;
constexpr double grey_below = 0.45;

constexpr double most_saturated = 0.02;
constexpr double least_evenness = 0.3;

/// Shares of the white.
constexpr double most_flare = 0.03;
constexpr double most_dark_change = 0.015;
constexpr double brightest_dark = 0.3;

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
    fail(ErrorCode::calibration, message, std::forward<Args>(args)...);
}

void check_not_dots(calibration::Plane image) {
    if (calibration::find_pattern(image))
        refuse("this is the dotted plate; put the white plate in its place");
}

/// The wavelengths of the bands that are so.
template <class Test>
std::string bands_where(const Axis& axis, Test test) {
    std::vector<double> found;
    for (std::size_t band = 0; band < axis.size(); ++band)
        if (test(band)) found.push_back(axis.values[band]);
    return fmt::format("{:g}", fmt::join(found, ", "));
}

void compare_with_last(const Axis& axis, const std::vector<WhiteLook>& looks, const Figures& last) {
    if (last.empty()) return;
    std::vector<double> ratios(axis.size());
    for (std::size_t band = 0; band < axis.size(); ++band)
        ratios[band] = looks[band].bright / last.at(white_figure(axis.values[band]));
    const double usual = median(ratios);
    check_like_last(usual);
    if (const auto weak = bands_where(axis, [&](std::size_t band) { return ratios[band] < 0.8 * usual; });
        !weak.empty())
        refuse(
            "the LED at {} nm is weak: it has lost {:.0f}% since the last calibration; have it checked, or "
            "accept "
            "that with --fresh",
            weak, 100 * (1 - std::ranges::min(ratios) / usual));
}

}  // namespace

std::string white_figure(double wavelength_nm) {
    return fmt::format("white_{:g}nm", wavelength_nm);
}

WhiteLook look_at(std::span<const std::uint16_t> frame, double offset, double saturation) {
    std::vector<double> levels = calibration::spread_sample(frame);
    const auto saturated = std::ranges::count_if(levels, [&](double level) { return level >= saturation; });
    return {(quantile(levels, 0.1) - offset) / saturation, (quantile(levels, 0.9) - offset) / saturation,
            static_cast<double>(saturated) / static_cast<double>(levels.size())};
}

void check_room_light(double stray) {
    if (stray > most_stray)
        refuse(
            "room light leaks in: with the LEDs off it fills {:.1f}% of the sensor's range; close the head, "
            "or "
            "shade it",
            100 * stray);
}

void check_white(const HeadParts& parts, const std::vector<WhiteLook>& looks, calibration::Plane image,
                 double reflectance, const Figures& last) {
    const WhiteLook best = std::ranges::max(looks, {}, &WhiteLook::bright);
    const auto below = [&](double share) {
        return bands_where(parts.axis,
                           [&](std::size_t band) { return looks[band].bright < share * reflectance; });
    };
    if (best.bright < nothing_below * reflectance)
        refuse(
            "every band is dark, so there is no plate or it is the dark plate; check that the white plate is "
            "in "
            "place, and that the LEDs have power");
    if (best.dim < least_evenness * best.bright) {
        check_not_dots(image);
        refuse(
            "the view is not plain, so it shows a sample or the plate's edge; put the white plate there, so "
            "that it "
            "fills the view");
    }
    if (const auto saturated =
            bands_where(parts.axis, [&](std::size_t band) { return looks[band].saturated > most_saturated; });
        !saturated.empty())
        refuse("the white saturates at {} nm; shorten the strobe time, or close the aperture", saturated);
    if (const auto dead = below(dead_below); !dead.empty())
        refuse("the LED at {} nm is dead; check its cable, or have it replaced", dead);
    // A maker has chosen strobe times that suit the white, and a user may not have.
    if (!parts.description.wired_by_hand && best.bright < grey_below * reflectance)
        refuse(
            "the plate is too dark for the white: it fills {:.0f}% of the sensor's range; put the white "
            "plate in its "
            "place",
            100 * best.bright);
    if (const auto weak = below(weak_below); !weak.empty())
        refuse(
            "the LED at {} nm is weak: the white fills under {:.0f}% of the sensor's range; have it checked, "
            "or "
            "lengthen its strobe time",
            weak, 100 * weak_below * reflectance);
    compare_with_last(parts.axis, looks, last);
}

void check_clean(calibration::Plane white_signal) {
    const auto [count, at, is_scratch] = calibration::find_blemishes(white_signal);
    if (count == 0) return;
    if (count >= 20) check_not_dots(white_signal);
    refuse("the white plate has {} at x = {:.0f}, y = {:.0f}{}; {}",
           is_scratch ? "a scratch or a hair" : "dirt", at.x, at.y,
           count > 1 ? fmt::format(", and {} more marks", count - 1) : "",
           is_scratch ? "blow it clean, or replace it" : "clean it as its maker says");
}

void check_dark(double share, double certified, double last_share) {
    if (share > std::max(brightest_dark, certified + most_flare))
        refuse(
            "the dark is {:.0f}% as bright as the white, so this is the white or the dotted plate; check "
            "that the dark "
            "plate is in place",
            100 * share);
    if (share > certified + most_flare || share < certified - most_dark_change)
        refuse(
            "the dark reads {:.1f}% of the white and should read {:.1f}%, so there is no plate or another "
            "one; put "
            "the dark plate in place, or give its certificate",
            100 * share, 100 * certified);
    if (std::abs(share - certified - last_share) > most_dark_change)
        refuse(
            "the dark has changed by {:.1f}% of the white since the last calibration; clean the dark plate "
            "and the "
            "lens, or accept that with --fresh",
            100 * (share - certified - last_share));
}

void refuse_as_dots(calibration::Plane image) {
    const double level = calibration::median_level(image.values);
    refuse("no grid of dots shows: {}; put the dotted plate in place, and check the focus",
           level > 0.5 ? "this looks like the white plate"
                       : "there is no plate, or it is the dark plate or a sample");
}

}  // namespace albedo::acquisition
