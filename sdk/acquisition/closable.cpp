#include "sdk/acquisition/closable.hpp"

#include <exception>
#include <mutex>
#include <ranges>
#include <vector>

#include "albedo/instrument.hpp"

namespace albedo {
namespace {

struct Roll {
    std::mutex mutex;
    std::vector<std::weak_ptr<acquisition::Closable>> entries;
};

Roll& roll() {
    // Never destroyed, since it serves while the process exits.
    static auto* const only = new Roll();
    return *only;
}

}  // namespace

void acquisition::enrol(std::weak_ptr<Closable> opened) {
    const std::lock_guard lock(roll().mutex);
    std::erase_if(roll().entries, [](const auto& entry) { return entry.expired(); });
    roll().entries.push_back(std::move(opened));
}

void close_all() {
    std::unique_lock lock(roll().mutex);
    const auto entries = roll().entries;
    lock.unlock();
    std::exception_ptr failure;
    // A stream comes before its instrument, and that before its simulator.
    for (const auto& entry : std::views::reverse(entries)) {
        try {
            if (const auto opened = entry.lock()) opened->close();
        } catch (...) {
            if (!failure) failure = std::current_exception();
        }
    }
    if (failure) std::rethrow_exception(failure);
}

}  // namespace albedo
