#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "drivers/transports/byte_stream.hpp"

namespace albedo::drivers {

/// One interface of an attached device, as its descriptors give it.
struct UsbEntry {
    std::string port;  ///< Such as "1-2.4", which stays the same when it is plugged in again.
    int vendor = 0;
    int product = 0;
    std::string serial;
    std::string name;
    std::string problem;  ///< A lack of permission, and its cure.
    int interface_number = 0;
    int class_code = 0;
    int subclass = 0;
    int protocol = 0;
    std::vector<std::uint8_t> bulk_endpoints;
};

/// Opens nothing.
std::vector<UsbEntry> list_usb();

/// The one that `fits` and has that serial number or port. Without either, there must be only one that fits.
UsbEntry find_usb(const std::string& serial_or_port, const std::function<bool(const UsbEntry&)>& fits);

/// Returns true as soon as any device arrives or leaves, and false at the deadline.
bool wait_for_usb_change(const Deadline& deadline);

/// A claimed interface. It stays claimed for as long as any of its streams lives.
class UsbInterface {
public:
    explicit UsbInterface(const UsbEntry& entry);

    /// Keeps several reads of `transfer_size` queued. The device ends a shorter message with a short packet.
    std::unique_ptr<ByteStream> stream(std::uint8_t out, std::uint8_t in, std::size_t transfer_size) const;

    /// On its first bulk endpoint of each direction.
    std::unique_ptr<ByteStream> stream() const;

    struct Claim;

private:
    std::shared_ptr<Claim> claim_;
    std::vector<std::uint8_t> endpoints_;
};

}  // namespace albedo::drivers
