#include "core/large_pages.hpp"

#include <memory>
#include <new>

#include <sys/mman.h>

#include "core/parallel.hpp"

namespace albedo {
namespace {

constexpr std::size_t large_page = std::size_t{2} << 20;

}  // namespace

void* allocate_in_large_pages(std::size_t bytes) {
    const std::size_t alignment = bytes >= large_page ? large_page : 64;
    const std::size_t rounded = (bytes / alignment + 1) * alignment;
    void* memory = std::aligned_alloc(alignment, rounded);
    if (memory == nullptr) throw std::bad_alloc();
    if (alignment == large_page) ::madvise(memory, rounded, MADV_HUGEPAGE);
    return memory;
}

void claim_large_pages(void* start, std::size_t bytes) {
    if (!std::align(large_page, large_page, start, bytes)) return;
    ::madvise(start, bytes / large_page * large_page, MADV_HUGEPAGE);
    parallel_for(bytes / large_page, [&](std::size_t page) {
        ::madvise(static_cast<char*>(start) + (page * large_page), large_page, MADV_POPULATE_WRITE);
    });
}

}  // namespace albedo
