#include "sdk/acquisition/source.hpp"

#include "albedo/files.hpp"
#include "core/fail.hpp"
#include "drivers/open/open_device.hpp"
#include "drivers/open/server.hpp"
#include "drivers/registry.hpp"
#include "drivers/transports/recording.hpp"

namespace albedo {
namespace {

std::unique_ptr<drivers::Tap> tap_for(const OpenOptions& options) {
    if (!options.record.empty() && !options.replay.empty())
        fail(ErrorCode::usage, "traffic is either recorded or replayed");
    if (!options.record.empty()) return drivers::record_to(options.record);
    return options.replay.empty() ? std::make_unique<drivers::Tap>() : drivers::replay_from(options.replay);
}

}  // namespace

std::shared_ptr<simulation::Instrument> make_simulation(Address& address) {
    const bool head = address.target() == "head";
    if (address.scheme() != "virtual" || (!head && address.target() != "ftnir"))
        fail(ErrorCode::usage, "the virtual instruments are virtual:head and virtual:ftnir");
    std::optional<Table> samples;
    if (const auto path = address.take("samples")) {
        samples = read_table(*path);
        if (const auto quantity = address.take("quantity")) samples->quantity = quantity_named(*quantity);
    }
    auto instrument = (head ? simulation::make_head : simulation::make_ftnir)(address, std::move(samples));
    address.check_all_taken();
    return instrument;
}

Source::Source(std::string address, const OpenOptions& options)
    : Source(std::move(address), tap_for(options)) {
    replays_ = !options.replay.empty();
}

Source::Source(std::string address, std::unique_ptr<drivers::Tap> tap)
    : address_(std::move(address)), tap_(std::move(tap)) {
    if (Address parsed(address_); parsed.scheme() == "virtual") simulation_ = make_simulation(parsed);
}

std::unique_ptr<drivers::Device> Source::open(const Deadline& deadline) {
    if (simulation_)
        return drivers::open_protocol_device([&] { return drivers::connect_in_process(simulation_); }, *tap_,
                                             deadline);
    std::unique_ptr<drivers::Device> device = drivers::open_device(address_, *tap_, deadline);
    // It may come back on another port.
    if (const std::string serial = device->description().serial;
        Address(address_).scheme() == "usb" && !serial.empty() && drivers::is_attached("usb:" + serial))
        address_ = "usb:" + serial;
    return device;
}

}  // namespace albedo
