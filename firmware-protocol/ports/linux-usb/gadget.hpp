#pragma once

#include <string>

#include "wire/board.hpp"

namespace albedo::port {

/// Serves the board as a USB device, through the FunctionFS that is mounted on `folder`, for as long as the
/// program runs. It outlasts unplugging. Throws `std::system_error` if it cannot begin.
[[noreturn]] void serve_usb(wire::Board& board, const std::string& folder);

}  // namespace albedo::port
