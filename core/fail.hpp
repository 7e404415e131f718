#pragma once

#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "albedo/error.hpp"

namespace albedo {

template <class... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> message, Args&&... args) {
    throw Error(code, fmt::format(message, std::forward<Args>(args)...));
}

/// Runs `job`, and puts the name of the device or file before the message of any Error from it.
template <class Job>
auto concerning(std::string_view subject, Job&& job) {
    try {
        return job();
    } catch (const Error& error) {
        fail(error.code(), "{}: {}", subject, error.what());
    }
}

}  // namespace albedo
