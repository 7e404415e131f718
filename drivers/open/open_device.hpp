#pragma once

#include <memory>

#include "drivers/device.hpp"
#include "drivers/transports/byte_stream.hpp"

namespace albedo::drivers {

/// The driver for any head, light or spectrometer that speaks the open protocol on `stream`.
std::unique_ptr<Device> open_protocol_device(std::unique_ptr<ByteStream> stream, const Deadline& deadline);

}  // namespace albedo::drivers
