#pragma once

#include <cstddef>
#include <memory>

namespace albedo {

/// Reuses large buffers, since fresh memory costs more in page faults than filling it does.
/// Never blocks: a caller who holds on to buffers only makes the pool allocate. Copies share one pool.
class BufferPool {
public:
    /// Keeps up to `spares` released buffers for reuse.
    explicit BufferPool(std::size_t spares);

    /// Uninitialised, and aligned for any vector instruction. It may outlive the pool.
    template <class T>
    std::shared_ptr<T> take(std::size_t count) const {
        return std::static_pointer_cast<T>(take_bytes(count * sizeof(T)));
    }

private:
    struct Spares;
    std::shared_ptr<void> take_bytes(std::size_t bytes) const;
    std::shared_ptr<Spares> spares_;
};

}  // namespace albedo
