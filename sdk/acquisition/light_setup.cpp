#include "sdk/acquisition/light_setup.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "sdk/acquisition/head.hpp"
#include "sdk/measurement/stamps.hpp"

namespace albedo::acquisition {
namespace {

/// Leaves room for brighter seeds on later trays.
constexpr double wanted_fill = 0.8;

/// So many pixels may be brighter still, such as glints.
constexpr std::size_t glints = 10;

void check_head(bool is_head) {
    if (!is_head) fail(ErrorCode::usage, "a light setup is for a head");
}

double brightest(const HeadCalibration& head, const BandCalibration& band, double pulse_us,
                 const Connection::Lease& lease) {
    double level = 0;
    take_frames(lease.rig(), {strobe_for(band.strobe.led, pulse_us)}, lease.cancellation().get_token(),
                [&](std::size_t, std::span<std::uint16_t> frame) {
                    head.defects.mend(frame, static_cast<std::uint16_t>(band.flat_field.saturation));
                    const auto nth = frame.begin() + std::min(glints, frame.size() - 1);
                    std::ranges::nth_element(frame, nth, std::greater());
                    level = *nth;
                });
    return level;
}

}  // namespace

LightSetup tune_light(const Connection& connection, const Connection::Lease& lease) {
    check_head(connection.info().kind == InstrumentKind::head);
    const auto calibration = lease.calibration();
    const HeadCalibration& head = *calibration->head();
    lease.rig().device().present(drivers::Target::sample, 0,
                                 Rig::reply_deadline(lease.cancellation().get_token()));
    LightSetup setup{.axis = head.axis};
    for (std::size_t index = 0; const BandCalibration& band : head.bands) {
        const double wavelength_nm = head.axis.values[index++];
        const double saturation = band.flat_field.saturation;
        double pulse_us = microseconds(band.strobe.pulse);
        double level = brightest(head, band, pulse_us, lease);
        if (level < band.unlit_level + band.least_light)
            fail(ErrorCode::capture, "the frame at {:g} nm is unlit; check that LED", wavelength_nm);
        // Noise makes a dim frame's brightest pixels look brighter, so one step falls short.
        for (int round = 0; round < 3; ++round) {
            const double more = level >= saturation ? 0.5
                                                    : (wanted_fill * saturation - band.unlit_level) /
                                                          (level - band.unlit_level);
            pulse_us = band.response.pulse_for(more * band.response.gain(pulse_us));
            level = brightest(head, band, pulse_us, lease);
        }
        if (level >= saturation)
            fail(ErrorCode::capture,
                 "at {:g} nm the sample saturates even with a strobe of {:g} us; remove what glints",
                 wavelength_nm, pulse_us);
        setup.pulses_us.push_back(pulse_us);
        setup.gains.push_back(band.response.gain(pulse_us));
        setup.fill.push_back(level / saturation);
    }
    return setup;
}

std::shared_ptr<const Calibration> under_light(const Calibration& calibration, const LightSetup& setup,
                                               const Connection::Lease& lease) {
    check_head(calibration.head() != nullptr);
    if (calibration.axis() != setup.axis)
        fail(ErrorCode::mismatch, "the light setup {} has {}, not {}; tune it again", setup.name,
             setup.axis.describe(), calibration.axis().describe());
    const auto result = std::make_shared<Calibration>(calibration);
    result->info.id = new_uuid();
    result->info.path.clear();
    result->settings["light setup"] = setup.name;
    result->settings["carried over from"] = calibration.info.id;
    auto& head = std::get<HeadCalibration>(result->references);
    for (std::size_t index = 0; BandCalibration& band : head.bands) {
        const drivers::Strobe strobe = lease.rig()
                                           .load({strobe_for(band.strobe.led, setup.pulses_us[index++])},
                                                 lease.cancellation().get_token())
                                           .front();
        const double gain = concerning("the light setup " + setup.name,
                                       [&] { return band.response.gain(microseconds(strobe.pulse)); });
        band.flat_field =
            calibration::carried_over(band.flat_field, head.offsets, gain, microseconds(band.strobe.exposure),
                                      microseconds(strobe.exposure));
        band.unlit_level += head.unlit_per_us * microseconds(strobe.exposure - band.strobe.exposure);
        band.least_light *= gain;
        band.strobe = strobe;
    }
    return result;
}

}  // namespace albedo::acquisition
