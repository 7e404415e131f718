// Makes a plug-in of a C++ class, whose members are named as the functions in plugin.h. They take a Call
// first, and report a failure by throwing.
#pragma once

#include <cstdlib>
#include <exception>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "albedo/plugin.h"

namespace albedo::plugin {
namespace {  // Each plug-in has its own.

const albedo_host* host = nullptr;

/// Albedo already has the message.
struct Failed {};

class Call {
public:
    explicit Call(albedo_call* handle) : handle_(handle) {}

    [[noreturn]] void fail(albedo_error error, const std::string& message) const {
        host->fail(handle_, error, message.c_str());
        throw Failed();
    }

    /// Throws if the call was cancelled or its deadline has passed.
    void check() const { ensure(host->may_go_on(handle_) != 0); }

    std::string option(const char* name, const std::string& fallback = "") const {
        const char* value = host->option(handle_, name);
        return value ? value : fallback;
    }

    albedo_call* handle() const { return handle_; }

    static void ensure(bool succeeded) {
        if (!succeeded) throw Failed();
    }

private:
    albedo_call* handle_;
};

/// A connection through Albedo's own transports, whose waits honour the call's deadline.
class Stream {
public:
    Stream(const Call& call, const std::string& target, int default_port, int baud)
        : Stream(host->connect(call.handle(), target.c_str(), default_port, baud)) {}

    static Stream usb(const Call& call, const std::string& target, int vendor, int product) {
        return Stream(host->connect_usb(call.handle(), target.c_str(), vendor, product));
    }

    void write(const Call& call, std::string_view bytes) {
        Call::ensure(host->write(call.handle(), stream_.get(), bytes.data(), bytes.size()) != 0);
    }

    std::string read(const Call& call, std::size_t count) {
        std::string bytes(count, '\0');
        Call::ensure(host->read(call.handle(), stream_.get(), bytes.data(), count) != 0);
        return bytes;
    }

    /// Without the `end`.
    std::string read_until(const Call& call, char end) {
        std::string text;
        while (!text.ends_with(end)) text += read(call, 1);
        text.pop_back();
        return text;
    }

    void drain(const Call& call, int silence_ms) {
        Call::ensure(host->drain(call.handle(), stream_.get(), silence_ms) != 0);
    }

private:
    explicit Stream(albedo_stream* stream) : stream_(stream, host->disconnect) {
        Call::ensure(stream != nullptr);
    }

    std::unique_ptr<albedo_stream, void (*)(albedo_stream*)> stream_;
};

/// No exception may cross the boundary.
template <class Job>
auto guarded(albedo_call* call, Job job) noexcept {
    using Result = decltype(job());
    try {
        return job();
    } catch (const std::exception& error) {
        host->fail(call, ALBEDO_DEVICE, error.what());
    } catch (...) {
        // Albedo keeps a call's first message, so a Failed keeps its own.
        host->fail(call, ALBEDO_DEVICE, "the driver failed");
    }
    return Result();
}

/// Converts to the C function that calls this member.
template <class Driver, auto Member>
constexpr auto forward = [](albedo_call* call, void* device, auto... arguments) {
    return guarded(call, [&] { return (static_cast<Driver*>(device)->*Member)(Call(call), arguments...); });
};

template <class D>
void add_camera(albedo_driver& driver) {
    static const albedo_camera camera{sizeof camera,
                                      forward<D, &D::describe_sensor>,
                                      forward<D, &D::set_exposure>,
                                      forward<D, &D::start>,
                                      forward<D, &D::trigger>,
                                      forward<D, &D::stop>,
                                      forward<D, &D::next_frame>};
    driver.camera = &camera;
}

template <class D>
void add_light(albedo_driver& driver) {
    static const albedo_light light{sizeof light, forward<D, &D::limits>, forward<D, &D::select>,
                                    forward<D, &D::off>};
    driver.light = &light;
}

template <class D>
void add_spectrometer(albedo_driver& driver) {
    static albedo_spectrometer spectrometer{sizeof spectrometer, forward<D, &D::describe_optics>,
                                            forward<D, &D::read>, nullptr, nullptr};
    if constexpr (requires { &D::set_integration; })
        spectrometer.set_integration = forward<D, &D::set_integration>;
    if constexpr (requires { &D::take_background; })
        spectrometer.take_background = forward<D, &D::take_background>;
    driver.spectrometer = &spectrometer;
}

/// What `albedo_plugin` returns. The class is constructed from a Call and the address's target.
template <class D>
const albedo_driver* make_driver(const albedo_host* albedo, const char* name, const char* summary) {
    host = albedo;
    static albedo_driver driver{};
    driver.size = sizeof driver;
    driver.abi = ALBEDO_PLUGIN_ABI;
    driver.name = name;
    driver.summary = summary;
    driver.open = [](albedo_call* call, const char* target) {
        return guarded(call, [&]() -> void* { return new D(Call(call), target); });
    };
    driver.close = [](void* device) { delete static_cast<D*>(device); };
    driver.describe = forward<D, &D::describe>;
    if constexpr (requires { &D::describe_sensor; }) add_camera<D>(driver);
    if constexpr (requires { &D::limits; }) add_light<D>(driver);
    if constexpr (requires { &D::describe_optics; }) add_spectrometer<D>(driver);
    if constexpr (requires { &D::temperature_celsius; })
        driver.temperature_celsius = forward<D, &D::temperature_celsius>;
    return &driver;
}

}  // namespace
}  // namespace albedo::plugin
