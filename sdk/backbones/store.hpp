// The backbones under $ALBEDO_HOME.
#pragma once

#include <memory>
#include <string>

#include "albedo/backbone.hpp"
#include "sdk/backbones/network.hpp"

namespace albedo::backbones {

/// Installs a file, or finds an installed backbone by its name or checksum.
Backbone choose(const std::string& wanted);

/// By its checksum, whatever it is called here. It stays loaded.
std::shared_ptr<const Network> load(const Backbone& backbone);

}  // namespace albedo::backbones
