#pragma once

#include <memory>
#include <string>
#include <utility>

#include "drivers/transports/byte_stream.hpp"

namespace albedo::drivers {

/// `endpoint` is "host:port", or "host" if there is a `default_port`.
std::unique_ptr<ByteStream> connect_tcp(const std::string& endpoint, int default_port,
                                        const Deadline& deadline);

/// Two ends of a connection inside this process.
std::pair<std::unique_ptr<ByteStream>, std::unique_ptr<ByteStream>> connected_pair();

/// Accepts TCP connections on the loopback address only.
class Listener {
public:
    /// Port 0 picks a free one.
    explicit Listener(int port);
    ~Listener();

    int port() const;

    /// Null if nobody came within `wait`.
    std::unique_ptr<ByteStream> accept(ByteStream::Duration wait);

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace albedo::drivers
