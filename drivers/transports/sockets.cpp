#include "drivers/transports/sockets.hpp"

#include <optional>

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/connect_pair.hpp>
#include <boost/asio/local/stream_protocol.hpp>

#include "core/text.hpp"
#include "drivers/transports/asio_stream.hpp"

namespace albedo::drivers {
namespace {

namespace asio = boost::asio;
using Tcp = asio::ip::tcp;
using TcpStream = AsioStream<Tcp::socket>;

constexpr int highest_port = 65535;

}  // namespace

std::pair<std::string, int> host_and_port(const std::string& endpoint, int default_port) {
    const auto colon = endpoint.ends_with(']') ? std::string::npos : endpoint.rfind(':');
    std::string host = endpoint.substr(0, colon);
    if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
    const double port =
        colon == std::string::npos ? default_port : parse_number(endpoint.substr(colon + 1)).value_or(0);
    if (host.empty() || !(port >= 1 && port <= highest_port))
        fail(ErrorCode::usage, "'{}' must be HOST:PORT, with a port from 1 to {}", endpoint, highest_port);
    return {host, static_cast<int>(port)};
}

// An abstract socket leaves no file behind, and ends with its process however that ends.
std::shared_ptr<void> claim_name(const std::string& name) {
    using Local = asio::local::stream_protocol;
    auto claim = std::make_shared<AsioStream<Local::socket>>();
    boost::system::error_code error;
    claim->port().open(Local(), error);
    claim->port().bind(Local::endpoint(fmt::format("{}albedo-{:x}", '\0', std::hash<std::string>()(name))),
                       error);
    if (error == asio::error::address_in_use)
        fail(ErrorCode::device, "the device is in use by another program or handle; close that first");
    return claim;
}

std::unique_ptr<ByteStream> connect_tcp(const std::string& endpoint, int default_port,
                                        const Deadline& deadline) {
    const auto [host, port] = host_and_port(endpoint, default_port);
    auto stream = std::make_unique<TcpStream>();
    boost::system::error_code error;
    const auto candidates = Tcp::resolver(stream->context()).resolve(host, std::to_string(port), error);
    if (!error) {
        error = asio::error::timed_out;
        asio::async_connect(stream->port(), candidates, [&](auto result, const auto&) { error = result; });
        while (!stream->context().stopped() && !deadline.passed()) {
            deadline.throw_if_cancelled();
            stream->context().run_for(deadline.slice());
        }
    }
    if (!error) stream->port().set_option(Tcp::no_delay(true), error);
    if (error)
        fail(ErrorCode::disconnected, "cannot connect ({}); check the address, and that the device is on",
             error.message());
    return stream;
}

std::pair<std::unique_ptr<ByteStream>, std::unique_ptr<ByteStream>> connected_pair() {
    using LocalStream = AsioStream<asio::local::stream_protocol::socket>;
    auto first = std::make_unique<LocalStream>();
    auto second = std::make_unique<LocalStream>();
    asio::local::connect_pair(first->port(), second->port());
    return {std::move(first), std::move(second)};
}

struct Listener::Impl {
    asio::io_context context{1};
    Tcp::acceptor acceptor{context};
};

Listener::Listener(int port) : impl_(std::make_unique<Impl>()) {
    if (port < 0 || port > highest_port)
        fail(ErrorCode::usage, "port {} is not from 0 to {}", port, highest_port);
    try {
        impl_->acceptor = Tcp::acceptor(impl_->context, Tcp::endpoint(asio::ip::address_v4::loopback(),
                                                                      static_cast<std::uint16_t>(port)));
    } catch (const boost::system::system_error& error) {
        fail(ErrorCode::device, "cannot listen on port {} ({}); choose another", port,
             error.code().message());
    }
}

Listener::~Listener() = default;

int Listener::port() const {
    return impl_->acceptor.local_endpoint().port();
}

std::unique_ptr<ByteStream> Listener::accept(ByteStream::Duration wait) {
    auto stream = std::make_unique<TcpStream>();
    boost::system::error_code error;
    impl_->acceptor.async_accept(stream->port(), [&](auto result) { error = result; });
    run_or_cancel(impl_->context, impl_->acceptor, wait);
    if (!error) stream->port().set_option(Tcp::no_delay(true), error);
    return error ? nullptr : std::move(stream);
}

}  // namespace albedo::drivers
