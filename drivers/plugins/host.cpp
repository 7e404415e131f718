#include "drivers/plugins/host.hpp"

#include "core/fail.hpp"
#include "drivers/transports/dialogue.hpp"
#include "drivers/transports/serial.hpp"
#include "drivers/transports/usb.hpp"

struct albedo_stream : albedo::drivers::Dialogue {  // NOLINT(readability-identifier-naming): named in C
    using Dialogue::Dialogue;
};

namespace albedo::drivers {
namespace {

/// No exception may cross the boundary, so the call keeps the first.
template <class Job>
int attempt(albedo_call* call, Job job) noexcept {
    try {
        job();
        return 1;
    } catch (...) {
        if (!call->failure) call->failure = std::current_exception();
        return 0;
    }
}

template <class Open>
albedo_stream* new_stream(albedo_call* call, Open open) {
    albedo_stream* stream = nullptr;
    attempt(call, [&] { stream = new albedo_stream(call->tap.connect(open)); });
    return stream;
}

void report(albedo_call* call, int error, const char* message) {
    const bool known = error == ALBEDO_USAGE || error == ALBEDO_DISCONNECTED || error == ALBEDO_TIMEOUT ||
                       error == ALBEDO_CAPTURE;
    attempt(call, [&] {
        throw Error(known ? static_cast<ErrorCode>(error) : ErrorCode::device,
                    message ? message : "the driver failed");
    });
}

int may_go_on(albedo_call* call) {
    return attempt(call, [&] {
        call->deadline.throw_if_cancelled();
        if (call->deadline.passed())
            fail(ErrorCode::timeout, "the device does not answer in time; check its cable and its trigger");
    });
}

const char* option(albedo_call* call, const char* name) {
    const char* text = nullptr;
    attempt(call, [&] {
        if (const auto value = call->address ? call->address->take(name) : std::nullopt)
            text = call->options.emplace_back(*value).c_str();
    });
    return text;
}

albedo_stream* connect(albedo_call* call, const char* target, int default_port, int baud) {
    return new_stream(call, [&] { return open_stream(target, default_port, baud, call->deadline); });
}

albedo_stream* connect_usb(albedo_call* call, const char* target, int vendor, int product) {
    const auto fits = [&](const UsbEntry& entry) {
        return entry.vendor == vendor && entry.product == product && entry.interface_number == 0;
    };
    return new_stream(call, [&] { return UsbInterface(find_usb(target, fits)).stream(); });
}

int write(albedo_call* call, albedo_stream* stream, const void* bytes, std::size_t count) {
    return attempt(call, [&] { stream->send({static_cast<const char*>(bytes), count}, call->deadline); });
}

int read(albedo_call* call, albedo_stream* stream, void* bytes, std::size_t count) {
    return attempt(
        call, [&] { stream->read_exactly(count, call->deadline).copy(static_cast<char*>(bytes), count); });
}

int drain(albedo_call* call, albedo_stream* stream, int silence_ms) {
    return attempt(call, [&] { stream->drain(std::chrono::milliseconds(silence_ms), call->deadline); });
}

}  // namespace

const albedo_host& plugin_host() {
    static const albedo_host host{
        sizeof host, report, may_go_on, option, connect,
        connect_usb, write,  read,      drain,  [](albedo_stream* stream) { delete stream; }};
    return host;
}

}  // namespace albedo::drivers
