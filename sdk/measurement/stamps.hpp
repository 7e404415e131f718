#pragma once

#include <chrono>
#include <ctime>
#include <string>

#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <fmt/chrono.h>

namespace albedo {

inline double seconds_since_1970() {
    return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

inline std::string iso_time(double seconds) {
    return fmt::format("{:%FT%TZ}", fmt::gmtime(static_cast<std::time_t>(seconds)));
}

inline std::string new_uuid() {
    return boost::uuids::to_string(boost::uuids::random_generator()());
}

}  // namespace albedo
