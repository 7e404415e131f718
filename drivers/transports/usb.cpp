#include "drivers/transports/usb.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include <fmt/format.h>
#include <libusb.h>
#include <unistd.h>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace albedo::drivers {
namespace {

using Context = std::unique_ptr<libusb_context, void (*)(libusb_context*)>;

/// Null on a computer without USB.
Context new_context() {
    libusb_context* context = nullptr;
    return {libusb_init(&context) == 0 ? context : nullptr, libusb_exit};
}

void handle_events(libusb_context* context, ByteStream::Duration wait, int* done) {
    const auto micros = std::chrono::ceil<std::chrono::microseconds>(wait).count();
    timeval limit{micros / 1'000'000, micros % 1'000'000};
    libusb_handle_events_timeout_completed(context, &limit, done);
}

void check(int result) {
    if (result == LIBUSB_ERROR_BUSY)
        fail(ErrorCode::device, "the device is in use by another program; close that first");
    if (result < 0)
        fail(ErrorCode::disconnected, "USB failed ({}); check the cable and power", libusb_strerror(result));
}

void each_device(libusb_context* context, const std::function<void(libusb_device*)>& visit) {
    libusb_device** list = nullptr;
    const ssize_t count = context ? libusb_get_device_list(context, &list) : 0;
    const std::unique_ptr<libusb_device*, void (*)(libusb_device**)> owner(
        list, [](libusb_device** all) { libusb_free_device_list(all, 1); });
    for (ssize_t index = 0; index < count; ++index) visit(list[index]);
}

std::string port_of(libusb_device* device) {
    std::array<std::uint8_t, 8> ports{};
    const int depth = std::max(0, libusb_get_port_numbers(device, ports.data(), ports.size()));
    return fmt::format("{}-{}", libusb_get_bus_number(device), fmt::join(std::span(ports).first(depth), "."));
}

/// The kernel has read the strings already, and libusb would have to open the device for them.
std::string cached_string(const std::string& port, const char* name) {
    std::string text;
    std::ifstream file(fmt::format("/sys/bus/usb/devices/{}/{}", port, name));
    std::getline(file, text);
    return text;
}

UsbEntry describe(libusb_device* device) {
    libusb_device_descriptor descriptor{};
    libusb_get_device_descriptor(device, &descriptor);
    const std::string port = port_of(device);
    UsbEntry entry{port, descriptor.idVendor, descriptor.idProduct, cached_string(port, "serial"),
                   cached_string(port, "product")};
    const std::string node = fmt::format("/dev/bus/usb/{:03}/{:03}", libusb_get_bus_number(device),
                                         libusb_get_device_address(device));
    if (::access(node.c_str(), R_OK | W_OK) != 0)
        entry.problem = fmt::format(
            "no permission to use it; put this line in /etc/udev/rules.d/70-albedo.rules, and plug it in "
            "again: "
            R"(SUBSYSTEM=="usb", ATTR{{idVendor}}=="{:04x}", ATTR{{idProduct}}=="{:04x}", TAG+="uaccess", GROUP="plugdev", MODE="0660")",
            entry.vendor, entry.product);
    return entry;
}

}  // namespace

struct UsbInterface::Claim {
    Context context = new_context();
    std::unique_ptr<libusb_device_handle, void (*)(libusb_device_handle*)> handle{nullptr, libusb_close};
};

namespace {

class UsbStream final : public ByteStream {
public:
    UsbStream(std::shared_ptr<UsbInterface::Claim> claim, std::uint8_t out, std::uint8_t in,
              std::size_t transfer_size)
        : claim_(std::move(claim)), out_(out) {
        for (Read& read : reads_) {
            read.buffer.resize(transfer_size);
            libusb_fill_bulk_transfer(
                read.transfer.get(), claim_->handle.get(), in, read.buffer.data(),
                static_cast<int>(transfer_size),
                [](libusb_transfer* transfer) { *static_cast<int*>(transfer->user_data) = 1; }, &read.done,
                0);
            submit(read);
        }
    }

    UsbStream(const UsbStream&) = delete;
    UsbStream& operator=(const UsbStream&) = delete;

    // The kernel completes every cancelled transfer, also that of a device that is gone.
    ~UsbStream() override {
        for (Read& read : reads_)
            if (read.done == 0) libusb_cancel_transfer(read.transfer.get());
        for (Read& read : reads_)
            while (read.done == 0)
                handle_events(claim_->context.get(), std::chrono::milliseconds(20), &read.done);
    }

    std::size_t read_some(std::span<std::uint8_t> bytes, Duration wait) override {
        Read& read = reads_.at(oldest_);
        const auto end = Deadline::Clock::now() + wait;
        while (read.done == 0) {
            handle_events(claim_->context.get(), std::max(end - Deadline::Clock::now(), Duration::zero()),
                          &read.done);
            if (read.done == 0 && Deadline::Clock::now() >= end) return 0;
        }
        if (read.transfer->status != LIBUSB_TRANSFER_COMPLETED)
            fail(ErrorCode::disconnected,
                 "the USB connection was lost ({}); check the cable, and open the device again",
                 libusb_error_name(read.transfer->status));
        const auto unread = std::span(read.buffer).first(read.transfer->actual_length).subspan(consumed_);
        const std::size_t count = std::min(bytes.size(), unread.size());
        std::ranges::copy(unread.first(count), bytes.begin());
        consumed_ += count;
        if (count == unread.size()) {
            submit(read);
            consumed_ = 0;
            oldest_ = (oldest_ + 1) % reads_.size();
        }
        return count;
    }

    std::size_t write_some(std::span<const std::uint8_t> bytes, Duration wait) override {
        int moved = 0;
        // libusb takes a timeout of 0 for none.
        const auto milliseconds = static_cast<unsigned>(wait / std::chrono::milliseconds(1) + 1);
        const int result =
            libusb_bulk_transfer(claim_->handle.get(), out_, const_cast<std::uint8_t*>(bytes.data()),
                                 static_cast<int>(bytes.size()), &moved, milliseconds);
        if (result != LIBUSB_ERROR_TIMEOUT) check(result);
        return moved;
    }

private:
    struct Read {
        std::unique_ptr<libusb_transfer, void (*)(libusb_transfer*)> transfer{libusb_alloc_transfer(0),
                                                                              libusb_free_transfer};
        std::vector<std::uint8_t> buffer;
        int done = 0;
    };

    /// A failure shows when that read's turn comes.
    static void submit(Read& read) {
        read.done = 0;
        if (libusb_submit_transfer(read.transfer.get()) == 0) return;
        read.done = 1;
        read.transfer->status = LIBUSB_TRANSFER_NO_DEVICE;
    }

    std::shared_ptr<UsbInterface::Claim> claim_;
    std::uint8_t out_;
    std::array<Read, 8> reads_;
    std::size_t oldest_ = 0;
    std::size_t consumed_ = 0;
};

}  // namespace

std::vector<UsbEntry> list_usb() {
    std::vector<UsbEntry> entries;
    each_device(new_context().get(), [&](libusb_device* device) {
        libusb_config_descriptor* config = nullptr;
        if (libusb_get_config_descriptor(device, 0, &config) != 0) return;
        const std::unique_ptr<libusb_config_descriptor, void (*)(libusb_config_descriptor*)> owner(
            config, libusb_free_config_descriptor);
        for (const libusb_interface& each : std::span(config->interface, config->bNumInterfaces)) {
            if (each.num_altsetting == 0) continue;
            const libusb_interface_descriptor& setting = *each.altsetting;
            UsbEntry& entry = entries.emplace_back(describe(device));
            entry.interface_number = setting.bInterfaceNumber;
            entry.class_code = setting.bInterfaceClass;
            entry.subclass = setting.bInterfaceSubClass;
            entry.protocol = setting.bInterfaceProtocol;
            for (const libusb_endpoint_descriptor& endpoint :
                 std::span(setting.endpoint, setting.bNumEndpoints))
                if ((endpoint.bmAttributes & LIBUSB_TRANSFER_TYPE_MASK) == LIBUSB_TRANSFER_TYPE_BULK)
                    entry.bulk_endpoints.push_back(endpoint.bEndpointAddress);
        }
    });
    return entries;
}

UsbEntry find_usb(const std::string& serial_or_port, const std::function<bool(const UsbEntry&)>& fits) {
    std::vector<UsbEntry> entries = list_usb();
    std::erase_if(entries, [&](const UsbEntry& entry) {
        return !fits(entry) ||
               (!serial_or_port.empty() && entry.serial != serial_or_port && entry.port != serial_or_port);
    });
    if (entries.empty()) fail(ErrorCode::disconnected, "no such device is attached; see albedo devices");
    if (entries.size() > 1)
        fail(ErrorCode::usage, "{} such devices are attached; name one as albedo devices does",
             entries.size());
    return entries.front();
}

bool wait_for_usb_change(const Deadline& deadline) {
    const Context context = new_context();
    int changed = 0;
    const auto note = [](libusb_context*, libusb_device*, libusb_hotplug_event, void* flag) {
        return *static_cast<int*>(flag) = 1;
    };
    if (!context || libusb_hotplug_register_callback(
                        context.get(), LIBUSB_HOTPLUG_EVENT_DEVICE_ARRIVED | LIBUSB_HOTPLUG_EVENT_DEVICE_LEFT,
                        0, LIBUSB_HOTPLUG_MATCH_ANY, LIBUSB_HOTPLUG_MATCH_ANY, LIBUSB_HOTPLUG_MATCH_ANY, note,
                        &changed, nullptr) != 0)
        fail(ErrorCode::device, "this computer has no USB that can be watched");
    while (changed == 0 && !deadline.passed()) {
        deadline.throw_if_cancelled();
        handle_events(context.get(), deadline.slice(), &changed);
    }
    return changed != 0;
}

UsbInterface::UsbInterface(const UsbEntry& entry)
    : claim_(std::make_shared<Claim>()), endpoints_(entry.bulk_endpoints) {
    if (!entry.problem.empty()) fail(ErrorCode::device, "{}", entry.problem);
    each_device(claim_->context.get(), [&](libusb_device* device) {
        libusb_device_handle* handle = nullptr;
        if (port_of(device) != entry.port) return;
        check(libusb_open(device, &handle));
        claim_->handle.reset(handle);
    });
    check(claim_->handle ? libusb_claim_interface(claim_->handle.get(), entry.interface_number)
                         : LIBUSB_ERROR_NO_DEVICE);
    // The last program may have left one stalled.
    for (const std::uint8_t endpoint : endpoints_) check(libusb_clear_halt(claim_->handle.get(), endpoint));
}

std::unique_ptr<ByteStream> UsbInterface::stream(std::uint8_t out, std::uint8_t in,
                                                 std::size_t transfer_size) const {
    if (!std::ranges::contains(endpoints_, out) || !std::ranges::contains(endpoints_, in))
        fail(ErrorCode::device,
             "the device lacks a bulk endpoint that its driver needs; update its firmware");
    return std::make_unique<UsbStream>(claim_, out, in, transfer_size);
}

std::unique_ptr<ByteStream> UsbInterface::stream() const {
    const auto first = [&](int direction) -> std::uint8_t {
        const auto found = std::ranges::find(
            endpoints_, direction, [](std::uint8_t endpoint) { return endpoint & LIBUSB_ENDPOINT_DIR_MASK; });
        return found == endpoints_.end() ? 0 : *found;
    };
    return stream(first(LIBUSB_ENDPOINT_OUT), first(LIBUSB_ENDPOINT_IN), std::size_t{1} << 18);
}

}  // namespace albedo::drivers
