#pragma once

#include <memory>

#include "drivers/device.hpp"
#include "drivers/transports/tap.hpp"

namespace albedo::drivers {

/// The driver for any head, light or spectrometer that speaks the open protocol.
std::unique_ptr<Device> open_protocol_device(const Tap::Connect& connect, Tap& tap, const Deadline& deadline);

}  // namespace albedo::drivers
