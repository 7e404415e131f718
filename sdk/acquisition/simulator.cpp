#include "albedo/simulator.hpp"

#include <mutex>
#include <thread>

#include "core/fail.hpp"
#include "drivers/open/server.hpp"
#include "drivers/transports/sockets.hpp"
#include "sdk/acquisition/closable.hpp"
#include "sdk/acquisition/source.hpp"

namespace albedo {

struct Simulator::Impl final : acquisition::Closable {
    void close() override {
        std::call_once(closed, [&] { server = {}; });
    }

    int port = 0;
    std::once_flag closed;
    std::jthread server;
};

Simulator Simulator::listen(const std::string& address, int port) {
    return concerning(address, [&] {
        Address parsed(address);
        const auto board = make_simulation(parsed);
        auto listener = std::make_unique<drivers::Listener>(port);
        const auto impl = acquisition::make_enrolled<Impl>();
        impl->port = listener->port();
        impl->server = std::jthread([board, door = std::move(listener)](const std::stop_token& stop) {
            while (!stop.stop_requested())
                if (const auto host = door->accept(std::chrono::milliseconds(50)))
                    drivers::serve(*board, *host, stop);
        });
        return Simulator(impl);
    });
}

std::string Simulator::address() const {
    return fmt::format("tcp://127.0.0.1:{}", impl_->port);
}

void Simulator::close() {
    impl_->close();
}

}  // namespace albedo
