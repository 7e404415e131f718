// Usage: virtual-gadget ADDRESS FOLDER. Serves a virtual instrument as a USB device.
#include <cstdio>
#include <exception>

#include "gadget.hpp"
#include "sdk/acquisition/source.hpp"

int main(int count, char** words) try {
    if (count != 3) return 2;
    albedo::Address address(words[1]);
    albedo::port::serve_usb(*albedo::make_simulation(address), words[2]);
} catch (const std::exception& error) {
    std::fprintf(stderr, "virtual-gadget: %s\n", error.what());
    return 1;
}
