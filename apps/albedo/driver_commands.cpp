#include <fmt/core.h>

#include "command_line.hpp"
#include "terminal.hpp"

namespace cli {

Result devices(const Arguments& arguments) {
    if (arguments.wait_s > 0) albedo::wait_for_device_change(arguments.wait_s);
    return describe_devices(albedo::list_devices());
}

Result drivers(const Arguments& /*arguments*/) {
    Result result;
    for (const albedo::DriverInfo& driver : albedo::list_drivers()) {
        result.json["drivers"].push_back({{"name", driver.name},
                                          {"summary", driver.summary},
                                          {"plugin", driver.plugin},
                                          {"loaded", driver.problem.empty()},
                                          {"problem", driver.problem}});
        result.text += fmt::format("{}{:<12} {}", result.text.empty() ? "" : "\n", driver.name,
                                   driver.problem.empty()
                                       ? driver.summary
                                       : fmt::format("{} failed to load: {}", driver.plugin, driver.problem));
    }
    return result;
}

Result check_driver(const Arguments& arguments) {
    catch_interrupts();
    Result result{{{"passed", 0}, {"failed", 0}, {"skipped", 0}}};
    for (const albedo::CheckResult& check :
         albedo::check_driver(arguments.address, {arguments.open, progress_bar("Checking")})) {
        const char* status = status_name(check.status);
        result.json[status] = result.json[status].get<int>() + 1;
        result.json["checks"].push_back({{"name", check.name}, {"status", status}, {"detail", check.detail}});
        result.text +=
            fmt::format("{:<8} {}{}{}\n", status, check.name, check.detail.empty() ? "" : ": ", check.detail);
    }
    result.text += fmt::format("{} passed, {} failed, {} skipped.", result.json["passed"].get<int>(),
                               result.json["failed"].get<int>(), result.json["skipped"].get<int>());
    result.passed = result.json["failed"] == 0;
    return result;
}

void declare_driver_commands(CommandLine& line) {
    line.command("devices", devices, "List the instruments on USB")
        .add_option("--wait", line.with.wait_s, "First wait this many seconds for one to arrive or leave");
    line.command("drivers", drivers, "List the drivers, and the plug-ins that failed to load");
    line.device(line.command("check-driver", check_driver,
                             "Run the conformance suite, with the white reference in view"));
}

}  // namespace cli
