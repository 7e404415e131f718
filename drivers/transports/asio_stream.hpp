#pragma once

#include <boost/asio/buffer.hpp>
#include <boost/asio/io_context.hpp>

#include "core/fail.hpp"
#include "drivers/transports/byte_stream.hpp"

namespace albedo::drivers {

/// Runs the operation begun on `object` for up to `wait`, then cancels it. Its handler has run on return.
template <class Object>
void run_or_cancel(boost::asio::io_context& context, Object& object, ByteStream::Duration wait) {
    context.restart();
    context.run_for(wait);
    if (context.stopped()) return;
    object.cancel();
    context.run();
}

/// Any Asio socket or port as a ByteStream.
template <class Port>
class AsioStream final : public ByteStream {
public:
    boost::asio::io_context& context() { return context_; }
    Port& port() { return port_; }

    std::size_t read_some(std::span<std::uint8_t> bytes, Duration wait) override {
        port_.async_read_some(boost::asio::buffer(bytes.data(), bytes.size()), handler());
        return finish(wait);
    }

    std::size_t write_some(std::span<const std::uint8_t> bytes, Duration wait) override {
        port_.async_write_some(boost::asio::buffer(bytes.data(), bytes.size()), handler());
        return finish(wait);
    }

private:
    auto handler() {
        return [this](boost::system::error_code error, std::size_t moved) {
            error_ = error;
            moved_ = moved;
        };
    }

    std::size_t finish(Duration wait) {
        run_or_cancel(context_, port_, wait);
        if (error_ && error_ != boost::asio::error::operation_aborted)
            fail(ErrorCode::disconnected, "the connection was lost ({}); check the cable and power",
                 error_.message());
        return moved_;
    }

    boost::asio::io_context context_{1};
    Port port_{context_};
    boost::system::error_code error_;
    std::size_t moved_ = 0;
};

}  // namespace albedo::drivers
