#include "drivers/open/server.hpp"

#include <thread>
#include <utility>
#include <vector>

#include "drivers/open/link.hpp"
#include "drivers/transports/sockets.hpp"
#include "wire/device.hpp"

namespace albedo::drivers {
namespace {

using namespace std::chrono_literals;

class InProcessStream final : public ByteStream {
public:
    explicit InProcessStream(std::shared_ptr<wire::Board> served) {
        auto ends = connected_pair();
        near_ = std::move(ends.first);
        server_ = std::jthread([board = std::move(served), far = std::move(ends.second)](
                                   const std::stop_token& stop) { serve(*board, *far, stop); });
    }

    std::size_t read_some(std::span<std::uint8_t> bytes, Duration wait) override {
        return near_->read_some(bytes, wait);
    }

    std::size_t write_some(std::span<const std::uint8_t> bytes, Duration wait) override {
        return near_->write_some(bytes, wait);
    }

private:
    std::jthread server_;
    std::unique_ptr<ByteStream> near_;  // Closed first, which wakes the server at once.
};

}  // namespace

void serve(wire::Board& board, ByteStream& host, const std::stop_token& stop) {
    std::vector<std::uint8_t> outbox(wire::framing_size + wire::max_payload);
    wire::Device device(board, outbox, fast_crc32);
    ByteStream::Duration wait = 0ms;
    try {
        while (!stop.stop_requested()) {
            device.received(host.read_some(device.inbox(), wait));
            wire::Bytes packet = device.poll();
            wait = !packet.empty() ? 0us : device.state() >= wire::State::armed ? 200us : 20ms;
            while (!packet.empty() && !stop.stop_requested()) {
                packet = packet.subspan(host.write_some(packet, 20ms));
                if (!packet.empty()) device.watch();
            }
        }
    } catch (const Error&) {
        // The host has hung up.
    }
    board.lights_off();
}

std::unique_ptr<ByteStream> connect_in_process(std::shared_ptr<wire::Board> board) {
    return std::make_unique<InProcessStream>(std::move(board));
}

}  // namespace albedo::drivers
