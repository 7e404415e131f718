#pragma once

#include <functional>
#include <memory>

#include "drivers/transports/byte_stream.hpp"

namespace albedo::drivers {

/// All that a driver learns from outside passes through here, so that it can be recorded, replayed or
/// spoiled. This one changes nothing. A tap outlives the devices that use it.
class Tap {
public:
    using Connect = std::function<std::unique_ptr<ByteStream>()>;

    virtual ~Tap() = default;
    virtual std::unique_ptr<ByteStream> connect(const Connect& real) { return real(); }

    /// For a fact that no stream carries, such as a USB product id.
    virtual int learn(const std::function<int()>& real) { return real(); }
};

}  // namespace albedo::drivers
