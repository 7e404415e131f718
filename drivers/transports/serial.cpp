#include "drivers/transports/serial.hpp"

#include <boost/asio/serial_port.hpp>
#include <sys/file.h>

#include "drivers/transports/asio_stream.hpp"
#include "drivers/transports/sockets.hpp"

namespace albedo::drivers {

std::unique_ptr<ByteStream> open_serial(const std::string& path, int baud) {
    using Port = boost::asio::serial_port;
    auto stream = std::make_unique<AsioStream<Port>>();
    Port& port = stream->port();
    try {
        port.open(path);
        if (::flock(port.native_handle(), LOCK_EX | LOCK_NB) != 0)
            fail(ErrorCode::device, "{} is in use by another program; close that first", path);
        port.set_option(Port::baud_rate(baud));
        port.set_option(Port::character_size(8));
        port.set_option(Port::parity(Port::parity::none));
        port.set_option(Port::stop_bits(Port::stop_bits::one));
        port.set_option(Port::flow_control(Port::flow_control::none));
    } catch (const boost::system::system_error& error) {
        fail(ErrorCode::disconnected, "cannot open {} ({}); {}", path, error.code().message(),
             error.code() == boost::asio::error::access_denied ? "add yourself to the group dialout"
                                                               : "check the port's name and speed");
    }
    return stream;
}

std::unique_ptr<ByteStream> open_stream(const std::string& target, int default_port, int baud,
                                        const Deadline& deadline) {
    return target.starts_with('/') ? open_serial(target, baud) : connect_tcp(target, default_port, deadline);
}

}  // namespace albedo::drivers
