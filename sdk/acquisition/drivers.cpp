#include "albedo/drivers.hpp"

#include "core/fail.hpp"
#include "drivers/conformance/suite.hpp"
#include "drivers/registry.hpp"
#include "drivers/transports/usb.hpp"
#include "sdk/acquisition/connection.hpp"

namespace albedo {

std::vector<DriverInfo> list_drivers() {
    std::vector<DriverInfo> all{{"virtual", "The simulated head and FT-NIR spectrometer"}};
    for (const drivers::Driver& driver : drivers::all_drivers())
        all.push_back({driver.name, driver.summary, driver.plugin, driver.problem});
    return all;
}

std::vector<DeviceInfo> list_devices() {
    std::vector<DeviceInfo> all;
    for (const drivers::Attached& device : drivers::attached_devices())
        all.push_back({device.address, device.model, device.problem});
    return all;
}

bool wait_for_device_change(double timeout_s) {
    return drivers::wait_for_usb_change(Deadline(duration_of(timeout_s)));
}

std::vector<CheckResult> check_driver(const std::string& address, const CheckOptions& options) {
    return concerning(address, [&] {
        Source source(address, options.open);
        return drivers::conformance::run_suite(source.open(), options.progress);
    });
}

}  // namespace albedo
