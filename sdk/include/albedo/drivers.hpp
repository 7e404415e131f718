#pragma once

#include <string>
#include <vector>

#include "albedo/checks.hpp"
#include "albedo/instrument.hpp"
#include "albedo/progress.hpp"

namespace albedo {

struct DriverInfo {
    std::string name{};
    std::string summary{};
    std::string plugin{};   ///< Its file, unless it is built in.
    std::string problem{};  ///< Why that failed to load.
};

std::vector<DriverInfo> list_drivers();

struct DeviceInfo {
    std::string address{};
    std::string model{};
    std::string problem{};  ///< A lack of permission, and its cure.
};

/// The instruments on USB. Opens none, and sends nothing to any network.
std::vector<DeviceInfo> list_devices();

/// Returns true as soon as a USB device arrives or leaves, and false after the timeout.
bool wait_for_device_change(double timeout_s);

struct CheckOptions {
    OpenOptions open = OpenOptions();
#ifndef SWIG
    Progress progress{};
#endif
};

/// Runs the conformance suite on the driver itself, without retries. The white reference must be in view.
std::vector<CheckResult> check_driver(const std::string& address, const CheckOptions& options = {});

}  // namespace albedo
