// Albedo's side of the plug-in boundary.
#pragma once

#include <algorithm>
#include <cstring>
#include <deque>
#include <exception>
#include <memory>
#include <string>
#include <type_traits>

#include "albedo/plugin.h"
#include "core/address.hpp"
#include "drivers/device.hpp"
#include "drivers/transports/tap.hpp"

struct albedo_call {  // NOLINT(readability-identifier-naming): named in C
    const albedo::Deadline& deadline;
    albedo::drivers::Tap& tap;
    albedo::Address* address = nullptr;
    std::deque<std::string> options;
    std::exception_ptr failure;
};

namespace albedo::drivers {

const albedo_host& plugin_host();

/// What an older plug-in's table lacks is null, and what a newer one adds is left out.
template <class Table>
Table copy_table(const Table* table) {
    Table copy{};
    if (table) std::memcpy(&copy, table, std::min(table->size, sizeof copy));
    return copy;
}

/// Throws if a function that is needed is missing.
void check_driver_table(const albedo_driver& driver);

std::unique_ptr<Device> open_plugin_device(const albedo_driver& driver, Address& address, Tap& tap,
                                           const Deadline& deadline);

}  // namespace albedo::drivers
