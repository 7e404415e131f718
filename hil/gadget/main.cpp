// Usage: virtual-gadget ADDRESS FOLDER. Serves a virtual head as a USB device.
#include <cstdio>
#include <exception>

#include "gadget.hpp"
#include "virtual/instrument.hpp"

int main(int count, char** words) try {
    if (count != 3) return 2;
    albedo::Address address(words[1]);
    albedo::port::serve_usb(*albedo::simulation::make_head(address), words[2]);
} catch (const std::exception& error) {
    std::fprintf(stderr, "virtual-gadget: %s\n", error.what());
    return 1;
}
