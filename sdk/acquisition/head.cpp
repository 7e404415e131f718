// Capture on a multispectral head.
#include "sdk/acquisition/head.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "core/buffer_pool.hpp"
#include "core/fail.hpp"
#include "sdk/measurement/stamps.hpp"

namespace albedo::acquisition {
namespace {

using drivers::Strobe;
using Search = std::future<imaging::FoundSeeds>;

/// The seeds are found and measured while the last two frames, which are only checks, are still to come.
Search begin_search(imaging::Image image) {
    image.has_repeat = false;
    return std::async(std::launch::async, imaging::find_seeds, std::move(image), SeedOptions());
}

class HeadTechnique final : public Technique {
public:
    explicit HeadTechnique(drivers::Device& device) : parts_(device) {}

    Settings settings() const override {
        std::vector<long> pulses(parts_.strobes.size());
        std::ranges::transform(parts_.strobes, pulses.begin(),
                               [](const Strobe& each) { return each.pulse.count(); });
        return {{"frame size", fmt::format("{} x {}", parts_.sensor.width, parts_.sensor.height)},
                {"saturation level", std::to_string(parts_.sensor.saturation)},
                {"list of bands", fmt::format("{} nm", fmt::join(parts_.axis.values, ", "))},
                {"list of strobe times", fmt::format("{} us", fmt::join(pulses, ", "))}};
    }

    std::unique_ptr<Referencing> begin(const CalibrationOptions& options, Precedent last) const override {
        return head_referencing(parts_, options, std::move(last));
    }

    /// The longest wavelength comes first and last, since seeds show best in it. The dark step before the
    /// last shows a sequence that is a step out, whatever the device's counters say.
    void acquire(Rig& rig, const Start& start, int /*scans*/, CaptureData& capture) const override {
        const std::vector<BandCalibration>& bands = capture.calibration->head()->bands;
        const std::size_t count = bands.size();
        std::vector<Strobe> sequence(count);
        std::ranges::transform(bands, sequence.rbegin(), &BandCalibration::strobe);
        sequence.push_back(unlit(bands.front().strobe.exposure));
        sequence.push_back(bands.back().strobe);

        const auto counts = pool_.take<std::uint16_t>((count + 1) * parts_.pixels());
        const auto frame = [&](std::size_t step) {
            return std::span(counts.get() + (step < count ? count - 1 - step : count) * parts_.pixels(),
                             parts_.pixels());
        };
        const imaging::Image image = calibrated_image(capture.calibration, counts);
        Search search;
        capture.info.trigger = rig.expose(sequence, start, frame, [&](std::size_t step) {
            capture.info.time = seconds_since_1970();
            const std::size_t band = step < count ? count - 1 - step : step == count ? 0 : count - 1;
            capture.calibration->head()->defects.mend(frame(step), parts_.sensor.saturation);
            const bool lit = calibration::mean_level<std::uint16_t>(frame(step)) >=
                             bands[band].unlit_level + bands[band].least_light;
            if (lit && step == count)
                fail(ErrorCode::capture,
                     "the frame without an LED has light; the LEDs are a step out, or room light leaks in");
            if (!lit && step != count)
                fail(ErrorCode::capture, "the frame at {:g} nm is unlit; check that LED",
                     capture.calibration->head()->axis.values[band]);
            if (step + 1 == count) search = begin_search(image);
        });
        capture.counts = counts;
        capture.image = image;
        capture.search = std::make_shared<Search>(std::move(search));
    }

    /// Nobody lays seeds down again to within half a pixel.
    bool alike(const std::vector<Seed>& before, const std::vector<Seed>& now) const override {
        return std::ranges::equal(before, now, [](const Seed& a, const Seed& b) {
            return std::hypot(a.centre.x - b.centre.x, a.centre.y - b.centre.y) < 0.5;
        });
    }

private:
    HeadParts parts_;
    BufferPool pool_{2};
};

}  // namespace

HeadParts::HeadParts(drivers::Device& device)
    : description(device.description()), sensor(device.camera()->sensor()) {
    const std::vector<drivers::Led> leds = device.light()->leds();
    std::vector<int> order(leds.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int index) { return leds[index].wavelength_nm; });
    axis.unit = AxisUnit::nanometre;
    for (const int index : order) {
        strobes.push_back({index, leds[index].white_pulse, leds[index].white_pulse});
        axis.values.push_back(leds[index].wavelength_nm);
    }
    if (sensor.saturation == 0 || std::ranges::adjacent_find(axis.values) != axis.values.end())
        fail(ErrorCode::device,
             "the device declares no saturation level, or one wavelength twice; update its firmware");
}

std::vector<Strobe> take_frames(Rig& rig, std::vector<Strobe> sequence, const std::stop_token& cancel,
                                const FrameVisitor& visit) {
    static const BufferPool pool(1);
    const drivers::Sensor sensor = rig.device().camera()->sensor();
    const std::size_t pixels = Region{0, 0, sensor.width, sensor.height}.pixels();
    const auto memory = pool.take<std::uint16_t>(pixels);
    const std::span frame(memory.get(), pixels);
    sequence = rig.load(std::move(sequence), cancel);
    with_retries([&] {
        rig.expose(
            sequence, {cancel}, [&](std::size_t) { return frame; },
            [&](std::size_t step) { visit(step, frame); });
    });
    return sequence;
}

std::unique_ptr<Technique> head_technique(drivers::Device& device) {
    return std::make_unique<HeadTechnique>(device);
}

}  // namespace albedo::acquisition
