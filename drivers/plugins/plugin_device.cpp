// A plug-in's tables, seen through the interfaces of any other driver.
#include "albedo/cube.hpp"
#include "core/statistics.hpp"
#include "drivers/parts.hpp"
#include "drivers/plugins/host.hpp"
#include "drivers/polled_spectrometer.hpp"

namespace albedo::drivers {
namespace {

struct Handle {
    std::shared_ptr<void> opened;
    Tap& tap;
};

/// Calls into the plug-in, and throws what it reported.
template <class Result, class... Parameters, class... Arguments>
Result invoke(Result (*function)(albedo_call*, void*, Parameters...), const Handle& device,
              const Deadline& deadline, Arguments... arguments) {
    albedo_call call{deadline, device.tap};
    if constexpr (std::is_void_v<Result>) {
        function(&call, device.opened.get(), arguments...);
        if (call.failure) std::rethrow_exception(call.failure);
    } else {
        const Result result = function(&call, device.opened.get(), arguments...);
        if (call.failure) std::rethrow_exception(call.failure);
        return result;
    }
}

template <class Struct, class Function, class... Arguments>
Struct filled_in(Function function, const Handle& device, Arguments... arguments) {
    Struct result{sizeof result};
    invoke(function, device, Deadline(std::chrono::seconds(5)), arguments..., &result);
    return result;
}

class PluginImager final : public Imager {
public:
    PluginImager(const albedo_camera* table, Handle device)
        : table_(copy_table(table)), device_(std::move(device)) {
        const auto sensor = filled_in<albedo_sensor>(table_.describe, device_);
        if (sensor.width < 1 || sensor.height < 1 ||
            Region{0, 0, sensor.width, sensor.height}.pixels() > Sensor::most_pixels ||
            sensor.saturation < 1 || sensor.saturation > 65535 ||
            sensor.min_exposure_us > sensor.max_exposure_us)
            fail(ErrorCode::device, "the driver declares an impossible sensor");
        sensor_ = {sensor.width, sensor.height, static_cast<std::uint16_t>(sensor.saturation),
                   Microseconds(sensor.min_exposure_us), Microseconds(sensor.max_exposure_us)};
    }

    Sensor sensor() const override { return sensor_; }

    Microseconds set_exposure(Microseconds exposure, const Deadline& deadline) override {
        return Microseconds(invoke(table_.set_exposure, device_, deadline, exposure.count()));
    }

    void start(TriggerSource source, const Deadline& deadline) override {
        invoke(table_.start, device_, deadline, source == TriggerSource::line ? 1 : 0);
    }
    void trigger(const Deadline& deadline) override { invoke(table_.trigger, device_, deadline); }
    void stop(const Deadline& deadline) override { invoke(table_.stop, device_, deadline); }

    std::uint32_t next_frame(std::span<std::uint16_t> pixels, const Deadline& deadline) override {
        return invoke(table_.next_frame, device_, deadline, pixels.data());
    }

private:
    albedo_camera table_;
    Handle device_;
    Sensor sensor_;
};

class PluginLamp final : public Lamp {
public:
    PluginLamp(const albedo_light* table, Handle device)
        : table_(copy_table(table)), device_(std::move(device)) {}

    PulseLimits limits(const Channel& channel) const override {
        const albedo_channel plain = plain_channel(channel);
        const auto limits = filled_in<albedo_pulse_limits>(table_.limits, device_, &plain);
        if (!(limits.max_duty > 0 && limits.max_duty <= 1))
            fail(ErrorCode::device, "the driver declares no duty limit");
        return {Microseconds(limits.shortest_us), Microseconds(limits.longest_us),
                Microseconds(limits.delay_us), limits.max_duty};
    }

    Microseconds select(const Channel& channel, Microseconds pulse, const Deadline& deadline) override {
        const albedo_channel plain = plain_channel(channel);
        return Microseconds(invoke(table_.select, device_, deadline, &plain, pulse.count()));
    }

    void off(const Deadline& deadline) override { invoke(table_.off, device_, deadline); }

private:
    static albedo_channel plain_channel(const Channel& channel) {
        return {sizeof(albedo_channel), channel.number, channel.wavelength_nm, channel.level_percent,
                channel.rating_amps};
    }

    albedo_light table_;
    Handle device_;
};

class PluginSpectrometer final : public PolledSpectrometer {
public:
    PluginSpectrometer(const albedo_spectrometer* table, Handle device)
        : table_(copy_table(table)), device_(std::move(device)) {
        describe();
    }

    Optics optics() const override { return optics_; }
    Axis axis() const override { return axis_; }

    Microseconds set_integration(Microseconds wanted, const Deadline& deadline) override {
        if (!table_.set_integration) return Spectrometer::set_integration(wanted, deadline);
        const Microseconds applied(invoke(table_.set_integration, device_, deadline, wanted.count()));
        describe();
        return applied;
    }

    void take_background(std::size_t scans, const Deadline& deadline) override {
        if (!table_.take_background) return Spectrometer::take_background(scans, deadline);
        invoke(table_.take_background, device_, deadline, scans);
    }

private:
    void describe() {
        const auto optics = filled_in<albedo_optics>(table_.describe, device_);
        if (optics.output < ALBEDO_INTERFEROGRAM || optics.output > ALBEDO_ABSORBANCE)
            fail(ErrorCode::device, "the driver declares an unknown output");
        optics_ = {.points = optics.points,
                   .path_step_cm = optics.path_step_cm,
                   .lowest_per_cm = optics.lowest_per_cm,
                   .highest_per_cm = optics.highest_per_cm,
                   .double_sided = optics.sides == 2,
                   .directions = std::max(optics.directions, 1),
                   .full_scale = optics.full_scale,
                   .scan_time = Microseconds(optics.scan_us),
                   .output = static_cast<Output>(optics.output),
                   .dark_offset = optics.has_dark_offset != 0,
                   .integration = Microseconds(optics.integration_us)};
        optics_.check();
        axis_.unit = optics.axis_in_nm != 0 ? AxisUnit::nanometre : AxisUnit::wavenumber;
    }

    int read(std::span<double> values, Request request, const Deadline& deadline) override {
        std::vector<double> positions(values.size());
        albedo_scan scan{sizeof scan, request.first ? 1 : 0, values.data(), positions.data()};
        invoke(table_.read, device_, deadline, &scan);
        if (scan.count > values.size() ||
            (optics_.output == Output::interferogram && scan.count != values.size()))
            fail(ErrorCode::capture, "the scan has {} points, and the driver declared {}", scan.count,
                 values.size());
        positions.resize(scan.count);
        axis_.values = std::move(positions);
        return scan.direction;
    }

    albedo_spectrometer table_;
    Handle device_;
    Optics optics_;
    Axis axis_;
};

class PluginDevice final : public Device {
public:
    PluginDevice(const albedo_driver& driver, const Handle& device) : driver_(driver), device_(device) {
        if (driver.camera) imager_ = std::make_unique<PluginImager>(driver.camera, device);
        if (driver.light) lamp_ = std::make_unique<PluginLamp>(driver.light, device);
        if (driver.spectrometer)
            spectrometer_ = std::make_unique<PluginSpectrometer>(driver.spectrometer, device);
    }

    Description description() const override {
        const auto plain = filled_in<albedo_description>(driver_.describe, device_);
        const auto text = [](const char* letters) { return std::string(letters ? letters : ""); };
        return {.serial = text(plain.serial),
                .model = text(plain.model),
                .firmware = text(plain.firmware),
                .trigger_line = plain.has_trigger_line != 0,
                .settings = text(plain.settings)};
    }

    double temperature_celsius(const Deadline& deadline) override {
        return driver_.temperature_celsius ? invoke(driver_.temperature_celsius, device_, deadline)
                                           : not_a_number;
    }

    Imager* imager() override { return imager_.get(); }
    Lamp* lamp() override { return lamp_.get(); }
    Spectrometer* spectrometer() override { return spectrometer_.get(); }

private:
    albedo_driver driver_;
    Handle device_;
    std::unique_ptr<Imager> imager_;
    std::unique_ptr<Lamp> lamp_;
    std::unique_ptr<Spectrometer> spectrometer_;
};

}  // namespace

void check_driver_table(const albedo_driver& driver) {
    const albedo_camera camera = copy_table(driver.camera);
    const albedo_light light = copy_table(driver.light);
    const albedo_spectrometer spectrometer = copy_table(driver.spectrometer);
    const auto all = [](auto... functions) { return (functions && ...); };
    const bool whole = all(driver.name, driver.open, driver.close, driver.describe) &&
                       (driver.camera || driver.light || driver.spectrometer) &&
                       (!driver.camera || all(camera.describe, camera.set_exposure, camera.start,
                                              camera.trigger, camera.stop, camera.next_frame)) &&
                       (!driver.light || all(light.limits, light.select, light.off)) &&
                       (!driver.spectrometer || all(spectrometer.describe, spectrometer.read));
    if (!whole) fail(ErrorCode::device, "its tables lack a name, a part or a function that is needed");
}

std::unique_ptr<Device> open_plugin_device(const albedo_driver& driver, Address& address, Tap& tap,
                                           const Deadline& deadline) {
    albedo_call call{deadline, tap, &address};
    const std::shared_ptr<void> device(driver.open(&call, address.target().c_str()),
                                       [close = driver.close](void* opened) {
                                           if (opened) close(opened);
                                       });
    if (call.failure) std::rethrow_exception(call.failure);
    if (!device) fail(ErrorCode::device, "the driver opened nothing, and gave no reason");
    address.check_all_taken();
    return std::make_unique<PluginDevice>(driver, Handle{device, tap});
}

}  // namespace albedo::drivers
