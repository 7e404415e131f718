// A driver's traffic in a file; see docs/hil.md.
#pragma once

#include <memory>

#include "core/files.hpp"
#include "drivers/transports/tap.hpp"

namespace albedo::drivers {

/// Writes each event as it happens, so that a crash leaves all that led to it.
std::unique_ptr<Tap> record_to(const Path& path);

/// Contacts nothing. Throws `mismatch` when the driver sends what the recorded one did not.
std::unique_ptr<Tap> replay_from(const Path& path);

}  // namespace albedo::drivers
