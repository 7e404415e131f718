#include "sdk/acquisition/rig.hpp"

#include <algorithm>
#include <utility>

#include "core/fail.hpp"

namespace albedo::acquisition {
namespace {

using namespace std::chrono_literals;
using drivers::Strobe;

constexpr int attempts = 3;

/// For a frame or a scan to arrive, beyond the time that it takes.
constexpr auto transfer_time = 20s;

void check_order(const drivers::Tag& tag, const drivers::Tag& first, std::size_t step) {
    if (tag.step != step) fail(ErrorCode::capture, "step {} arrived where step {} was due", tag.step, step);
    if (tag.trigger != first.trigger) fail(ErrorCode::capture, "step {} belongs to another trigger", step);
    if (tag.counter != static_cast<std::uint32_t>(first.counter + step))
        fail(ErrorCode::capture, "the sensor's counter shows a frame or scan lost or repeated before step {}",
             step);
}

/// Returns the number of points.
std::size_t keep_axis(const Axis& axis, std::size_t most_points, calibration::Scans& scans) {
    if (axis.size() == 0 || axis.size() > most_points ||
        std::ranges::adjacent_find(axis.values, std::not_fn(std::less())) != axis.values.end())
        fail(ErrorCode::capture, "a spectrum came with an axis that does not rise");
    if (!scans.directions.empty() && axis != scans.axis)
        fail(ErrorCode::capture, "the axis moved between scans");
    scans.axis = axis;
    return axis.size();
}

}  // namespace

std::vector<Strobe> Rig::load(std::vector<Strobe> sequence, const std::stop_token& cancel) {
    if (sequence != loaded_) {
        loaded_.clear();
        device_->light()->load(sequence, reply_deadline(cancel));
        loaded_ = sequence;
    }
    return sequence;
}

std::uint32_t Rig::expose(const std::vector<Strobe>& sequence, const Start& start,
                          const std::function<std::span<std::uint16_t>(std::size_t)>& buffer,
                          const std::function<void(std::size_t)>& arrived) {
    if (load(sequence, start.cancel) != sequence)
        fail(ErrorCode::calibration,
             "the device now applies other strobe times than at the calibration; calibrate again");
    const std::vector<drivers::Led> leds = device_->light()->leds();
    const double least_duty = std::ranges::min(leds, {}, &drivers::Led::max_duty).max_duty;
    const auto longest = std::ranges::max(sequence, {}, &Strobe::exposure).exposure / least_duty;

    drivers::Camera& camera = *device_->camera();
    std::uint32_t strobes = 0;
    const auto take = [&](std::size_t step, const Deadline& deadline) -> drivers::Tag {
        const drivers::FrameTag tag = camera.next_frame(buffer(step), deadline);
        const Strobe& wanted = sequence[step];
        strobes += wanted.led == drivers::no_led ? 0 : 1;
        if (tag.step == step && (tag.strobe != wanted || tag.strobes != strobes))
            fail(ErrorCode::capture,
                 "step {} had LED {} for {} of {} us as strobe {}, not LED {} for {} of {} us as strobe {}",
                 step, tag.strobe.led, tag.strobe.pulse.count(), tag.strobe.exposure.count(), tag.strobes,
                 wanted.led, wanted.pulse.count(), wanted.exposure.count(), strobes);
        return tag;
    };
    return burst(camera,
                 {sequence.size(), sequence.size(), std::chrono::ceil<std::chrono::milliseconds>(longest)},
                 start, take, arrived);
}

std::uint32_t Rig::scan(std::size_t count, const Start& start, calibration::Scans& scans,
                        const std::function<void(std::size_t)>& arrived) {
    drivers::Spectrometer& spectrometer = *device_->spectrometer();
    const drivers::Optics optics = spectrometer.optics();
    scans = calibration::Scans();
    std::vector<double> values(optics.points);
    const auto take = [&](std::size_t step, const Deadline& deadline) -> drivers::Tag {
        const drivers::ScanTag tag = spectrometer.next_scan(values, deadline);
        if (tag.direction < 0 || tag.direction >= optics.directions)
            fail(ErrorCode::capture, "scan {} has direction {}, which the device did not declare", step,
                 tag.direction);
        const std::size_t points = optics.output == drivers::Output::interferogram
                                       ? values.size()
                                       : keep_axis(spectrometer.axis(), values.size(), scans);
        scans.counts.insert(scans.counts.end(), values.data(), values.data() + points);
        scans.directions.push_back(static_cast<std::uint8_t>(tag.direction));
        return tag;
    };
    const std::size_t records = optics.averages ? 1 : count;
    return burst(spectrometer, {count, records, optics.scan_time * (count / records)}, start, take, arrived);
}

drivers::Tag Rig::take_first(Extent extent, const Start& start, const Take& take) {
    const bool by_line = start.source == drivers::TriggerSource::line;
    const Deadline deadline(extent.record_time + (by_line ? start.line_timeout : transfer_time),
                            start.cancel);
    try {
        return take(0, deadline);
    } catch (const Error& error) {
        if (by_line && error.code() == ErrorCode::timeout && deadline.passed()) throw NoTrigger();
        throw;
    }
}

std::uint32_t Rig::burst(drivers::Triggered& part, Extent extent, const Start& start, const Take& take,
                         const std::function<void(std::size_t)>& arrived) {
    drivers::Tag first;
    std::exception_ptr failure;
    try {
        part.start(start.source, extent.count, reply_deadline(start.cancel));
        if (start.source == drivers::TriggerSource::software) part.trigger(reply_deadline(start.cancel));
        for (std::size_t step = 0; step < extent.records; ++step) {
            const drivers::Tag tag =
                step == 0 ? first = take_first(extent, start, take)
                          : take(step, Deadline(extent.record_time + transfer_time, start.cancel));
            check_order(tag, first, step);
            arrived(step);
        }
    } catch (...) {
        failure = std::current_exception();
        loaded_.clear();
    }
    make_safe(part);
    if (failure) std::rethrow_exception(failure);
    return first.trigger;
}

// Not cancellable: it is what a cancellation must end with.
void Rig::make_safe(drivers::Triggered& part) {
    try {
        if (drivers::Light* light = device_->light()) light->off(Deadline(2s));
        part.stop(Deadline(2s));
    } catch (const Error& error) {
        fail(error.code(), "{}{}", error.what(), device_->light() ? ". Its LEDs may be on" : "");
    }
}

void with_retries(const std::function<void()>& job, const std::function<void(const Error&)>& on_retry) {
    for (int attempt = 1;; ++attempt) {
        try {
            return job();
        } catch (const Error& error) {
            if (error.code() != ErrorCode::capture) throw;
            if (attempt == attempts)
                fail(ErrorCode::capture, "{} attempts failed, the last because {}", attempts, error.what());
            if (on_retry) on_retry(error);
        }
    }
}

}  // namespace albedo::acquisition
