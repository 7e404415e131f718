#pragma once

#include <memory>
#include <string>
#include <vector>

#include "drivers/parts.hpp"

namespace albedo::drivers {

struct WiredBand {
    std::size_t light = 0;
    Channel channel;
    Microseconds white_pulse{};
};

/// A head of one camera and any number of lights. It arms one LED, has that acknowledged, and takes one
/// frame.
std::unique_ptr<Device> make_stepped_head(std::unique_ptr<Device> camera,
                                          std::vector<std::unique_ptr<Device>> lights,
                                          std::vector<WiredBand> bands);

}  // namespace albedo::drivers
