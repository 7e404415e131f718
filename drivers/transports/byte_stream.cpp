#include "drivers/transports/byte_stream.hpp"

#include "core/fail.hpp"

namespace albedo::drivers {

void ByteStream::write(std::span<const std::uint8_t> bytes, const Deadline& deadline) {
    while (true) {
        bytes = bytes.subspan(write_some(bytes, deadline.slice()));
        if (bytes.empty()) return;
        deadline.throw_if_cancelled();
        if (deadline.passed())
            fail(ErrorCode::timeout, "the device takes no data; check its cable and power");
    }
}

}  // namespace albedo::drivers
