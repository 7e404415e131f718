#include "albedo/version.hpp"

namespace albedo {

std::string version() {
    return ALBEDO_VERSION;
}

}  // namespace albedo
