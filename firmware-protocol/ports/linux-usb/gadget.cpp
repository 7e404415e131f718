// The open protocol's device side on a head that runs Linux.
#include "gadget.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include <fcntl.h>
#include <linux/usb/functionfs.h>
#include <poll.h>
#include <unistd.h>

#include "wire/device.hpp"

namespace albedo::port {
namespace {

using namespace std::chrono_literals;
using Byte = std::uint8_t;

long checked(long result, const std::string& subject) {
    if (result < 0) throw std::system_error(errno, std::generic_category(), subject);
    return result;
}

int open_endpoint(const std::string& path) {
    return static_cast<int>(checked(::open(path.c_str(), O_RDWR | O_CLOEXEC), path));
}

/// One interface with a bulk endpoint each way, at full, high and super speed.
void describe(int control) {
    std::array<Byte, 256> bytes{};
    wire::Writer put(bytes);
    put(FUNCTIONFS_DESCRIPTORS_MAGIC_V2, 0U,
        FUNCTIONFS_HAS_FS_DESC | FUNCTIONFS_HAS_HS_DESC | FUNCTIONFS_HAS_SS_DESC, 3U, 3U, 5U);
    for (const std::uint16_t packet_size : {64, 512, 1024}) {
        for (const Byte field : {9, USB_DT_INTERFACE, 0, 0, 2, 0xFF, 0xA1, 0xBE, 0}) put(field);
        for (const Byte address : {USB_DIR_OUT | 1, USB_DIR_IN | 2}) {
            put(Byte{7}, Byte{USB_DT_ENDPOINT}, address, Byte{USB_ENDPOINT_XFER_BULK}, packet_size, Byte{0});
            if (packet_size == 1024)
                put(Byte{6}, Byte{USB_DT_SS_ENDPOINT_COMP}, Byte{15}, Byte{0}, std::uint16_t{0});
        }
    }
    wire::Writer(std::span(bytes).subspan(4))(static_cast<std::uint32_t>(put.size()));
    checked(::write(control, bytes.data(), put.size()), "the descriptors");
    const std::size_t size = wire::Writer(bytes)(FUNCTIONFS_STRINGS_MAGIC, 16U, 0U, 0U).size();
    checked(::write(control, bytes.data(), size), "the strings");
}

/// An endpoint's calls block, also for as long as the cable is out, so each has a thread.
class Gadget {
public:
    Gadget(wire::Board& board, const std::string& folder)
        : device_(board, outbox_), control_(open_endpoint(folder + "/ep0")) {
        describe(control_);
        from_host_ = open_endpoint(folder + "/ep1");
        to_host_ = open_endpoint(folder + "/ep2");
    }

    [[noreturn]] void receive() {
        std::array<Byte, 1024> bytes{};
        while (true) {
            const long count = ::read(from_host_, bytes.data(), bytes.size());
            std::unique_lock lock(mutex_);
            for (wire::Bytes rest = std::span(bytes).first(std::max(count, 0L)); !rest.empty();) {
                changed_.wait(lock, [&] { return !device_.inbox().empty(); });
                const std::size_t taken = std::min(rest.size(), device_.inbox().size());
                std::ranges::copy(rest.first(taken), device_.inbox().begin());
                device_.received(taken);
                rest = rest.subspan(taken);
                changed_.notify_all();
            }
        }
    }

    /// A packet that cannot be written is lost, as on any other line.
    [[noreturn]] void send() {
        while (true) {
            std::unique_lock lock(mutex_);
            const wire::Bytes packet = device_.poll();
            changed_.notify_all();
            if (packet.empty()) {
                changed_.wait_for(lock, device_.state() >= wire::State::armed ? 200us : 20ms);
                continue;
            }
            lock.unlock();
            // The host's read ends only with a short USB packet.
            if (::write(to_host_, packet.data(), packet.size()) > 0 && packet.size() % 64 == 0)
                std::ignore = ::write(to_host_, packet.data(), 0);
        }
    }

    /// Keeps the watchdog going while a write is stuck, and stalls every control request.
    [[noreturn]] void watch() {
        while (true) {
            pollfd events{control_, POLLIN, 0};
            usb_functionfs_event event{};
            if (::poll(&events, 1, 10) > 0 && ::read(control_, &event, sizeof event) > 0 &&
                event.type == FUNCTIONFS_SETUP)
                std::ignore = (event.u.setup.bRequestType & USB_DIR_IN) != 0 ? ::read(control_, &event, 0)
                                                                             : ::write(control_, &event, 0);
            const std::lock_guard lock(mutex_);
            device_.watch();
        }
    }

private:
    std::vector<Byte> outbox_ = std::vector<Byte>(wire::framing_size + wire::max_payload);
    wire::Device device_;
    int control_;
    int from_host_ = -1;
    int to_host_ = -1;
    std::mutex mutex_;
    std::condition_variable changed_;
};

}  // namespace

void serve_usb(wire::Board& board, const std::string& folder) {
    Gadget gadget(board, folder);
    const std::jthread receiver([&] { gadget.receive(); });
    const std::jthread sender([&] { gadget.send(); });
    gadget.watch();
}

}  // namespace albedo::port
