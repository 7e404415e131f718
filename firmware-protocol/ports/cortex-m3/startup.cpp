// What a Cortex-M needs before C++ can run, without a C library.
#include <cstddef>
#include <cstdint>

extern "C" {

extern char data_image[], data_begin[], data_end[], zeroed_begin[], zeroed_end[], stack_top[];

void* memmove(void* to, const void* from, std::size_t count) {
    auto* target = static_cast<char*>(to);
    const auto* source = static_cast<const char*>(from);
    if (target < source)
        for (std::size_t i = 0; i < count; ++i) target[i] = source[i];
    else
        while (count-- > 0) target[count] = source[count];
    return to;
}

void* memcpy(void* to, const void* from, std::size_t count) {
    return memmove(to, from, count);
}

void* memset(void* to, int value, std::size_t count) {
    while (count-- > 0) static_cast<char*>(to)[count] = static_cast<char>(value);
    return to;
}
}

namespace albedo::port {

[[noreturn]] void run();

namespace {

/// Globals are not constructed, so each must be `constinit`.
void reset() {
    memcpy(data_begin, data_image, data_end - data_begin);
    memset(zeroed_begin, 0, zeroed_end - zeroed_begin);
    run();
}

/// A restart switches the LEDs off.
void restart() {
    *reinterpret_cast<volatile std::uint32_t*>(0xE000ED0C) = 0x05FA0004;
}

void wake() {}

struct CoreVectors {
    const void* stack;
    void (*reset)();
    void (*faults[13])();
    void (*tick)();
};

/// The board's own interrupts follow, in the section .interrupts.
[[gnu::used, gnu::section(".vectors")]] const CoreVectors vectors{
    stack_top, reset, {restart, restart, restart, restart, restart}, wake};

}  // namespace
}  // namespace albedo::port
