#pragma once

#include <stdexcept>
#include <string>

namespace albedo {

/// The numbers are stable: programs may store and compare them.
enum class ErrorCode {
    usage = 1,         ///< A wrong argument or option, or a call outside the device's capabilities.
    file = 2,          ///< A file could not be read or written.
    exists = 3,        ///< The output exists and overwriting was not asked for.
    format = 4,        ///< A file's content is damaged or not understood.
    device = 5,        ///< The device refused a request, or broke the protocol.
    disconnected = 6,  ///< The device cannot be reached.
    timeout = 7,       ///< A wait reached its deadline.
    cancelled = 8,     ///< A wait was cancelled.
    capture = 9,       ///< Frames or scans were lost, repeated, unlit or spoiled.
    calibration = 10,  ///< No calibration fits, or a reference is unusable.
    mismatch = 11,     ///< Two things that must agree do not, such as a model and its input.
    training = 12,     ///< The data cannot support the model that was asked for.
};

/// Every failure. The message says what happened, to which device or file, and what to do.
class Error : public std::runtime_error {
public:
    Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
    ErrorCode code() const { return code_; }

private:
    ErrorCode code_;
};

}  // namespace albedo
