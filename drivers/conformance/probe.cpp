#include "drivers/conformance/probe.hpp"

#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"

namespace albedo::drivers::conformance {
namespace {

using namespace std::chrono_literals;

constexpr int longest_burst = 16;

}  // namespace

void skip_unless(bool applies, const std::string& reason) {
    if (!applies) throw Skipped{reason};
}

bool refused(const std::function<void()>& job) {
    try {
        job();
        return false;
    } catch (const Error&) {
        return true;
    }
}

double Record::level() const {
    return mean(values);
}

Triggered& Probe::source() const {
    if (device.spectrometer()) return *device.spectrometer();
    skip_unless(device.camera() && device.light(),
                "it takes no frames or scans; check a light within a rig file");
    return *device.camera();
}

Camera& Probe::camera() const {
    skip_unless(device.camera() && device.light(), "it is no head");
    return *device.camera();
}

Light& Probe::light() const {
    camera();
    return *device.light();
}

Spectrometer& Probe::spectrometer() const {
    skip_unless(device.spectrometer() != nullptr, "it is no spectrometer");
    return *device.spectrometer();
}

std::size_t Probe::start(TriggerSource from, std::size_t length) const {
    Triggered& part = source();
    if (!device.spectrometer()) {
        std::vector sequence(length, light().leds().empty() ? Strobe{no_led, 0us, 1ms} : strobe(0));
        light().load(sequence, patient());
    }
    part.start(from, length, patient());
    return device.spectrometer() && spectrometer().optics().averages ? 1 : length;
}

Record Probe::take(const Deadline& deadline) const {
    Record record;
    if (Spectrometer* scanner = device.spectrometer()) {
        const Optics optics = scanner->optics();
        constexpr double marker = -1.2345e300;
        record.values.assign(optics.points, marker);
        const ScanTag tag = scanner->next_scan(record.values, deadline);
        static_cast<Tag&>(record.tag) = tag;
        record.direction = tag.direction;
        if (optics.output != Output::interferogram)
            record.values.resize(std::min(optics.points, scanner->axis().size()));
        record.whole = !record.values.empty() && !std::ranges::contains(record.values, marker);
        return record;
    }
    constexpr std::uint16_t marker = 0xA55A;
    const Sensor sensor = camera().sensor();
    std::vector<std::uint16_t> pixels(static_cast<std::size_t>(sensor.width) * sensor.height, marker);
    record.tag = camera().next_frame(pixels, deadline);
    record.whole = std::ranges::search_n(pixels, 4, marker).empty();
    for (std::size_t i = 0; i < pixels.size(); i += pixels.size() / 20'000 * 2 + 1)
        record.values.push_back(pixels[i]);
    return record;
}

Record Probe::take() const {
    return take(
        Deadline(20s + (device.spectrometer() ? longest_burst * spectrometer().optics().scan_time : 0us)));
}

std::vector<Record> Probe::finish(std::size_t count) const {
    source().trigger(patient());
    std::vector<Record> records(count);
    std::ranges::generate(records, [&] { return take(); });
    return records;
}

std::vector<Record> Probe::burst() const {
    std::vector<Record> records = finish(start());
    source().stop(patient());
    return records;
}

std::vector<Record> Probe::frames(std::vector<Strobe> sequence) const {
    light().load(sequence, patient());
    camera().start(TriggerSource::software, sequence.size(), patient());
    std::vector<Record> records = finish(sequence.size());
    camera().stop(patient());
    return records;
}

Strobe Probe::strobe(int led, double share) const {
    const std::vector<Led> leds = light().leds();
    skip_unless(!leds.empty(), "it has no LEDs; check a camera within a rig file");
    const auto pulse = std::chrono::round<Microseconds>(leds.at(led).white_pulse * share);
    return {led, pulse, pulse};
}

bool Probe::gives_nothing() const {
    return refused([&] { take(Deadline(300ms)); });
}

void Probe::rest() const {
    if (device.light()) refused([&] { device.light()->off(patient()); });
    if (device.camera()) refused([&] { device.camera()->stop(patient()); });
    if (device.spectrometer()) refused([&] { device.spectrometer()->stop(patient()); });
}

}  // namespace albedo::drivers::conformance
