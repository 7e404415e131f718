// Memory in pages of 2 MB. With ordinary ones, a frame costs more in page faults than filling it does, and
// each of its rows needs another page to be looked up.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <vector>

namespace albedo {

/// Uninitialised, aligned for any vector instruction, and freed by `std::free`. Small blocks get small pages.
void* allocate_in_large_pages(std::size_t bytes);

/// Puts large pages behind memory from elsewhere that is about to be filled.
void claim_large_pages(void* start, std::size_t bytes);

template <class T>
struct LargePageAllocator {
    using value_type = T;  // NOLINT(readability-identifier-naming)

    T* allocate(std::size_t count) { return static_cast<T*>(allocate_in_large_pages(count * sizeof(T))); }
    void deallocate(T* values, std::size_t /*count*/) { std::free(values); }
    bool operator==(const LargePageAllocator&) const = default;
};

template <class T>
using LargeVector = std::vector<T, LargePageAllocator<T>>;

}  // namespace albedo
