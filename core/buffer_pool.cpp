#include "core/buffer_pool.hpp"

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <new>
#include <vector>

#include <sys/mman.h>

namespace albedo {
namespace {

struct Block {
    std::size_t bytes = 0;
    std::shared_ptr<void> memory;
};

Block allocate(std::size_t bytes) {
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    const std::size_t alignment = bytes >= huge_page ? huge_page : 64;
    const std::size_t rounded = (bytes / alignment + 1) * alignment;
    void* memory = std::aligned_alloc(alignment, rounded);
    if (memory == nullptr) throw std::bad_alloc();
    if (alignment == huge_page) madvise(memory, rounded, MADV_HUGEPAGE);
    return {bytes, std::shared_ptr<void>(memory, std::free)};
}

}  // namespace

struct BufferPool::Spares {
    std::size_t limit = 0;
    std::mutex mutex;
    std::vector<Block> blocks;
};

BufferPool::BufferPool(std::size_t spares) : spares_(std::make_shared<Spares>()) {
    spares_->limit = spares;
    spares_->blocks.reserve(spares + 1);
}

std::shared_ptr<void> BufferPool::take_bytes(std::size_t bytes) const {
    Block block;
    {
        const std::lock_guard lock(spares_->mutex);
        const auto fitting = std::ranges::find(spares_->blocks, bytes, &Block::bytes);
        if (fitting != spares_->blocks.end()) {
            block = *fitting;
            spares_->blocks.erase(fitting);
        }
    }
    if (!block.memory) block = allocate(bytes);
    return {block.memory.get(), [block, pool = std::weak_ptr(spares_)](void*) {
                const auto spares = pool.lock();
                if (!spares) return;
                const std::lock_guard lock(spares->mutex);
                spares->blocks.push_back(block);
                if (spares->blocks.size() > spares->limit) spares->blocks.erase(spares->blocks.begin());
            }};
}

}  // namespace albedo
