// Runs the protocol's device side on this computer, for boards that are simulated.
#pragma once

#include <memory>
#include <stop_token>

#include "drivers/transports/byte_stream.hpp"
#include "wire/board.hpp"

namespace albedo::drivers {

/// Serves one host until it hangs up or `stop` is requested. The LEDs are off afterwards.
void serve(wire::Board& board, ByteStream& host, const std::stop_token& stop);

/// The host's end of a connection to `board`, which is served on a thread for as long as that end lives.
std::unique_ptr<ByteStream> connect_in_process(std::shared_ptr<wire::Board> board);

}  // namespace albedo::drivers
