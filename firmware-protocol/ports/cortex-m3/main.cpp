// An LED controller with the open protocol.
#include "port.hpp"
#include "wire/device.hpp"

namespace albedo::port {

[[noreturn]] void run() {
    std::array<std::uint8_t, 128> outbox{};
    wire::Device device(start(), outbox);
    while (true) {
        const std::size_t count = receive(device.inbox());
        device.received(count);
        wire::Bytes packet = device.poll();
        if (packet.empty() && count == 0) idle();
        for (; !packet.empty(); packet = packet.subspan(send(packet))) device.watch();
    }
}

}  // namespace albedo::port
