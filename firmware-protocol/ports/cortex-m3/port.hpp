// All that a port to another board fills in. No call may block.
#pragma once

#include "wire/board.hpp"

namespace albedo::port {

/// Sets up the clock, the pins and the serial port, with every LED off.
wire::Board& start();

/// Each returns how many bytes it has moved.
std::size_t receive(wire::Buffer room);
std::size_t send(wire::Bytes bytes);

/// There is nothing to do. May sleep until an interrupt, and for a millisecond at most.
void idle();

}  // namespace albedo::port
