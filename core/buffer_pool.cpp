#include "core/buffer_pool.hpp"

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "core/large_pages.hpp"

namespace albedo {
namespace {

struct Block {
    std::size_t bytes = 0;
    std::shared_ptr<void> memory;
};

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
    if (!block.memory) block = {bytes, std::shared_ptr<void>(allocate_in_large_pages(bytes), std::free)};
    return {block.memory.get(), [block, pool = std::weak_ptr(spares_)](void*) {
                const auto spares = pool.lock();
                if (!spares) return;
                const std::lock_guard lock(spares->mutex);
                spares->blocks.push_back(block);
                if (spares->blocks.size() > spares->limit) spares->blocks.erase(spares->blocks.begin());
            }};
}

}  // namespace albedo
