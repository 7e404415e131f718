// What Runtime.cs and CubeMemory.cs call directly, and how text and exceptions reach them.
#pragma once

#include "support.hpp"

namespace albedo::bindings {

using Raise = void (*)(int code, const char* message);
using Allocate = float* (*)(std::size_t count, void** pin);
using Unpin = void (*)(void* pin);

inline Raise raise_in_dotnet = nullptr;

inline void raise(const std::exception_ptr& thrown) {
    const Failure failure(thrown);
    raise_in_dotnet(failure.code, failure.message.c_str());
}

/// It lasts until this thread's next text.
inline const char* lent(const std::string& text) {
    thread_local std::string last;
    last = text;
    return last.c_str();
}

extern "C" [[gnu::visibility("default")]] void albedo_set_raise(Raise raise) {
    raise_in_dotnet = raise;
}

/// Null ends the use.
extern "C" [[gnu::visibility("default")]] void albedo_use_cube_memory(Allocate allocate, Unpin unpin) {
    if (allocate == nullptr) return use_cube_memory({});
    use_cube_memory([=](std::size_t count) {
        void* pin = nullptr;
        float* values = allocate(count, &pin);
        if (values == nullptr) throw std::bad_alloc();
        return std::shared_ptr<float>(values, [=](float*) { unpin(pin); });
    });
}

}  // namespace albedo::bindings
