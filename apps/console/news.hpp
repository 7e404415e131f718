#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace console {

/// Lets pages wait for a change. Nothing is queued, so a slow one only misses the states in between.
class News {
public:
    void announce() {
        const std::lock_guard lock(mutex_);
        ++version_;
        changed_.notify_all();
    }

    /// Returns the version, as soon as it is another one, or after a while.
    int wait_while(int version) {
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, std::chrono::seconds(10), [&] { return closed_ || version_ != version; });
        return version_;
    }

    /// Ends all waits.
    void close() {
        const std::lock_guard lock(mutex_);
        closed_ = true;
        changed_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    int version_ = 1;
    bool closed_ = false;
};

}  // namespace console
