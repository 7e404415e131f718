// The TOML file that pairs a camera with lights. All of it is checked before any device is opened.
#include <algorithm>
#include <cmath>

#include "core/files.hpp"
#include "core/toml.hpp"
#include "drivers/registry.hpp"
#include "drivers/rig/stepped_head.hpp"

namespace albedo::drivers {
namespace {

struct RigFile {
    std::string camera;
    std::vector<std::string> lights;
    std::vector<WiredBand> bands;
};

void add_band(RigFile& rig, const toml::table& table) {
    check_keys(table, {"wavelength_nm", "light", "channel", "pulse_us", "level_percent", "rating_amps"});
    const auto address = required<std::string>(table, "light");
    if (!std::ranges::contains(rig.lights, address)) rig.lights.push_back(address);
    const WiredBand band{
        static_cast<std::size_t>(std::ranges::find(rig.lights, address) - rig.lights.begin()),
        {required<int>(table, "channel"), positive(table, "wavelength_nm"),
         positive(table, "level_percent", 100), positive(table, "rating_amps", 0)},
        Microseconds(std::lround(positive(table, "pulse_us")))};
    for (const WiredBand& other : rig.bands) {
        // A CoolLED has several wavelengths on one channel, and reports which is loaded.
        const bool same_led = other.light == band.light && other.channel.number == band.channel.number &&
                              Address(address).scheme() != "coolled";
        if (same_led || other.channel.wavelength_nm == band.channel.wavelength_nm)
            fail(ErrorCode::format, "line {}: this band has the {} of an earlier one",
                 table.source().begin.line, same_led ? "channel" : "wavelength");
    }
    rig.bands.push_back(band);
}

RigFile parse_rig(const std::string& text) {
    const toml::table file = parse_toml(text);
    // The table `bench` is for the hardware-in-the-loop tests.
    check_keys(file, {"camera", "band", "bench"});
    RigFile rig{required<std::string>(file, "camera")};
    if (!file["band"].is_array_of_tables()) fail(ErrorCode::format, "the rig has no [[band]]");
    for (const toml::node& band : *file["band"].as_array()) add_band(rig, *band.as_table());
    return rig;
}

template <class Part>
std::unique_ptr<Device> open_part(const std::string& address, Part* (Device::*part)(), const char* kind,
                                  Tap& tap, const Deadline& deadline) {
    return concerning(address, [&] {
        if (Address(address).scheme().empty())
            fail(ErrorCode::usage, "a part of a rig needs a driver's address");
        std::unique_ptr<Device> device = open_device(address, tap, deadline);
        if (!((*device).*part)()) fail(ErrorCode::usage, "it cannot be the {} of a rig", kind);
        return device;
    });
}

}  // namespace

std::unique_ptr<Device> open_rig(const std::string& path, Tap& tap, const Deadline& deadline) {
    RigFile rig = parse_rig(read_text(path));
    std::vector<std::unique_ptr<Device>> lights(rig.lights.size());
    std::ranges::transform(rig.lights, lights.begin(), [&](const std::string& address) {
        return open_part(address, &Device::lamp, "light", tap, deadline);
    });
    return make_stepped_head(open_part(rig.camera, &Device::imager, "camera", tap, deadline),
                             std::move(lights), std::move(rig.bands));
}

}  // namespace albedo::drivers
