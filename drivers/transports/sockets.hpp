#pragma once

#include <memory>
#include <string>
#include <utility>

#include "drivers/transports/byte_stream.hpp"

namespace albedo::drivers {

/// `endpoint` is "host:port", or "host" if there is a `default_port`.
std::unique_ptr<ByteStream> connect_tcp(const std::string& endpoint, int default_port,
                                        const Deadline& deadline);

std::pair<std::string, int> host_and_port(const std::string& endpoint, int default_port);

/// Throws while anyone on this computer holds a claim to the same name.
std::shared_ptr<void> claim_name(const std::string& name);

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
