#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/address.hpp"
#include "drivers/device.hpp"
#include "drivers/transports/tap.hpp"

namespace albedo::drivers {

struct Driver {
    std::string name;  ///< The scheme of its addresses.
    std::string summary;
    std::function<std::unique_ptr<Device>(Address&, Tap&, const Deadline&)> open;
    std::string plugin;   ///< Its file, unless it is built in.
    std::string problem;  ///< Why that failed to load.
};

std::vector<Driver> all_drivers();

/// An address, or the path of a rig file. Throws if a program on this computer already has that address open.
std::unique_ptr<Device> open_device(const std::string& address, Tap& tap, const Deadline& deadline);

// Each takes its options, and refuses any that are left over before it contacts the device.
std::unique_ptr<Device> open_coolled(Address& address, Tap& tap, const Deadline& deadline);
std::unique_ptr<Device> open_gardasoft(Address& address, Tap& tap, const Deadline& deadline);
std::unique_ptr<Device> open_neospectra(Address& address, Tap& tap, const Deadline& deadline);
std::unique_ptr<Device> open_ocean(Address& address, Tap& tap, const Deadline& deadline);
std::unique_ptr<Device> open_opus(Address& address, Tap& tap, const Deadline& deadline);
std::unique_ptr<Device> open_rig(const std::string& path, Tap& tap, const Deadline& deadline);

struct Attached {
    std::string address;
    std::string model;
    std::string problem;
};

/// The USB devices that a built-in driver takes. Opens none of them.
std::vector<Attached> attached_devices();
bool is_attached(const std::string& address);

/// Empty if it is no spectrometer that `open_ocean` takes.
std::string ocean_model(int vendor, int product);

}  // namespace albedo::drivers
