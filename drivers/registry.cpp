#include "drivers/registry.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "drivers/open/open_device.hpp"
#include "drivers/plugins/loader.hpp"
#include "drivers/transports/serial.hpp"
#include "drivers/transports/sockets.hpp"
#include "drivers/transports/usb.hpp"

namespace albedo::drivers {
namespace {

/// Makers bring their own vendor id, so the open protocol is known by its interface.
bool speaks_open_protocol(const UsbEntry& entry) {
    return entry.class_code == 0xFF && entry.subclass == 0xA1 && entry.protocol == 0xBE;
}

std::unique_ptr<Device> open_tcp(Address& address, Tap& tap, const Deadline& deadline) {
    address.check_all_taken();
    return open_protocol_device([&] { return connect_tcp(address.target(), 0, deadline); }, tap, deadline);
}

std::unique_ptr<Device> open_port(Address& address, Tap& tap, const Deadline& deadline) {
    const int baud = address.take_integer("baud", 115'200, 300, 4'000'000);
    address.check_all_taken();
    return open_protocol_device([&] { return open_serial(address.target(), baud); }, tap, deadline);
}

std::unique_ptr<Device> open_usb(Address& address, Tap& tap, const Deadline& deadline) {
    address.check_all_taken();
    return open_protocol_device(
        [&] { return UsbInterface(find_usb(address.target(), speaks_open_protocol)).stream(); }, tap,
        deadline);
}

std::vector<Driver> built_in() {
    return {
        {"tcp", "The open protocol over TCP", open_tcp},
        {"serial", "The open protocol over a serial port", open_port},
        {"usb", "The open protocol over USB", open_usb},
        {"coolled", "CoolLED pE-4000 light", open_coolled},
        {"gardasoft", "Gardasoft RT and PP8xx strobe controllers", open_gardasoft},
        {"neospectra", "Si-Ware NeoSpectra over TCP", open_neospectra},
        {"ocean", "Ocean NIRQuest and Flame-NIR over USB", open_ocean},
        {"opus", "Bruker instruments through the OPUS command server", open_opus},
    };
}

/// Plug-ins are loaded only if they are needed.
Driver driver_for(const std::string& scheme) {
    std::vector<Driver> known = built_in();
    if (!std::ranges::contains(known, scheme, &Driver::name)) known = all_drivers();
    std::vector<std::string> names{"virtual"};
    for (const Driver& driver : known) {
        if (driver.name == scheme && driver.open) return driver;
        if (driver.open) names.push_back(driver.name);
    }
    const auto failed = std::ranges::find(known, scheme, &Driver::name);
    if (failed != known.end())
        fail(ErrorCode::device, "its plug-in {} failed to load: {}", failed->plugin, failed->problem);
    fail(ErrorCode::usage, "no driver takes this address; name a .toml rig file, or begin with one of: {}",
         join(names));
}

}  // namespace

std::vector<Driver> all_drivers() {
    std::vector<Driver> drivers = built_in();
    for (Driver plugin : load_plugins()) {
        const auto rival = std::ranges::find_if(
            drivers, [&](const Driver& each) { return each.name == plugin.name && each.open; });
        if (plugin.open && (rival != drivers.end() || plugin.name == "virtual")) {
            plugin.open = nullptr;
            plugin.problem = "another driver has that name";
        }
        drivers.push_back(std::move(plugin));
    }
    return drivers;
}

std::unique_ptr<Device> open_device(const std::string& address, Tap& tap, const Deadline& deadline) {
    Address parsed(address);
    if (parsed.scheme().empty() && lower(address).ends_with(".toml")) return open_rig(address, tap, deadline);
    const Driver driver = driver_for(parsed.scheme());
    std::shared_ptr<void> claim = claim_name(parsed.scheme() + ':' + parsed.target());
    std::unique_ptr<Device> device = driver.open(parsed, tap, deadline);
    device->hold(std::move(claim));
    return device;
}

std::vector<Attached> attached_devices() {
    std::vector<Attached> devices;
    for (const UsbEntry& entry : list_usb()) {
        if (speaks_open_protocol(entry))
            devices.push_back(
                {"usb:" + (entry.serial.empty() ? entry.port : entry.serial), entry.name, entry.problem});
        else if (const std::string model = ocean_model(entry.vendor, entry.product); !model.empty())
            devices.push_back({"ocean:" + entry.port, model, entry.problem});
    }
    return devices;
}

bool is_attached(const std::string& address) {
    return std::ranges::count(attached_devices(), address, &Attached::address) == 1;
}

}  // namespace albedo::drivers
