#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

namespace albedo::acquisition {

/// A queue between threads. It has no bound of its own: a stream bounds all of its captures together.
template <class T>
class Channel {
public:
    using Clock = std::chrono::steady_clock;

    void push(T item) {
        const std::lock_guard lock(mutex_);
        items_.push_back(std::move(item));
        changed_.notify_all();
    }

    /// Drops what was waiting.
    void replace(T item) {
        const std::lock_guard lock(mutex_);
        items_.clear();
        items_.push_back(std::move(item));
        changed_.notify_all();
    }

    /// Whether it has an item by `end`.
    bool await(Clock::time_point end) {
        std::unique_lock lock(mutex_);
        return changed_.wait_until(lock, end, [&] { return !items_.empty(); });
    }

    /// Says that nothing more will come.
    void close() {
        const std::lock_guard lock(mutex_);
        closed_ = true;
        changed_.notify_all();
    }

    /// Nothing once it is closed and empty, or cancelled.
    std::optional<T> pop(const std::stop_token& cancel = {}) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, cancel, [&] { return closed_ || !items_.empty(); });
        return cancel.stop_requested() ? std::nullopt : take();
    }

    /// Nothing once it is closed and empty, or at `end`.
    std::optional<T> pop_until(Clock::time_point end) {
        std::unique_lock lock(mutex_);
        changed_.wait_until(lock, end, [&] { return closed_ || !items_.empty(); });
        return take();
    }

    bool drained() const {
        const std::lock_guard lock(mutex_);
        return closed_ && items_.empty();
    }

private:
    std::optional<T> take() {
        if (items_.empty()) return std::nullopt;
        std::optional<T> item = std::move(items_.front());
        items_.pop_front();
        return item;
    }

    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<T> items_;
    bool closed_ = false;
};

}  // namespace albedo::acquisition
