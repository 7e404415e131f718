#pragma once

#include <memory>
#include <string>

#include "drivers/transports/byte_stream.hpp"

namespace albedo::drivers {

/// 8N1 without a handshake. Throws if another program holds the port.
std::unique_ptr<ByteStream> open_serial(const std::string& path, int baud);

/// A serial port if `target` is a path, and otherwise TCP.
std::unique_ptr<ByteStream> open_stream(const std::string& target, int default_port, int baud,
                                        const Deadline& deadline);

}  // namespace albedo::drivers
