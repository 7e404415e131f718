#pragma once

#include <memory>
#include <string>

#include "albedo/instrument.hpp"
#include "drivers/device.hpp"
#include "drivers/transports/tap.hpp"
#include "virtual/instrument.hpp"

namespace albedo {

/// Where a device comes from, at first and after it was lost. It outlives the devices that it opens.
class Source {
public:
    Source(std::string address, const OpenOptions& options);
    Source(std::string address, std::unique_ptr<drivers::Tap> tap);

    std::unique_ptr<drivers::Device> open(const Deadline& deadline = Deadline(std::chrono::seconds(10)));

    bool replays() const { return replays_; }

    /// The virtual instrument behind the device, if it runs in this process.
    const simulation::Instrument* simulation() const { return simulation_.get(); }

private:
    std::string address_;
    std::unique_ptr<drivers::Tap> tap_;
    std::shared_ptr<simulation::Instrument> simulation_;
    bool replays_ = false;
};

/// Takes the address's options, and reads the table that `samples=` names.
std::shared_ptr<simulation::Instrument> make_simulation(Address& address);

}  // namespace albedo
