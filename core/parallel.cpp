#include "core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <unistd.h>

#include "core/text.hpp"

namespace albedo {
namespace {

std::size_t thread_count() {
    const char* setting =
        std::getenv("ALBEDO_THREADS");  // NOLINT(concurrency-mt-unsafe): nothing here sets one
    const double wanted = parse_number(setting != nullptr ? setting : "").value_or(0);
    return wanted >= 1 ? static_cast<std::size_t>(std::min(wanted, 1024.0))
                       : std::max(1U, std::thread::hardware_concurrency());
}

class Loop;
thread_local Loop* running = nullptr;

/// Helpers may start after the loop is over, so they share it and touch `job` only with an index in hand.
class Loop {
public:
    Loop(std::size_t count, const std::function<void(std::size_t)>& job)
        : count_(count), job_(job), unfinished_(count), failed_at_(count) {}

    /// To the threads that wait for the loops around this one, and would otherwise be idle.
    static void offer(const std::shared_ptr<Loop>& loop) {
        for (Loop* outer = loop->outer_; outer != nullptr; outer = outer->outer_) {
            const std::lock_guard lock(outer->mutex_);
            std::erase_if(outer->inner_, [](const auto& each) { return each->next_ >= each->count_; });
            outer->inner_.push_back(loop);
            outer->changed_.notify_one();
        }
    }

    void work() {
        Loop* const before = std::exchange(running, this);
        std::size_t done = 0;
        for (std::size_t index = next_++; index < count_; index = next_++, ++done) {
            try {
                if (index < failed_at_) job_(index);
            } catch (...) {
                const std::lock_guard lock(mutex_);
                if (index < failed_at_) {
                    failed_at_ = index;
                    failure_ = std::current_exception();
                }
            }
        }
        running = before;
        const std::lock_guard lock(mutex_);
        unfinished_ -= done;
        changed_.notify_one();
    }

    void finish() {
        std::unique_lock lock(mutex_);
        while (unfinished_ > 0) {
            changed_.wait(lock, [&] { return unfinished_ == 0 || !inner_.empty(); });
            const std::vector inner = std::exchange(inner_, {});
            lock.unlock();
            for (const auto& loop : inner) loop->work();
            lock.lock();
        }
        // Taken out, so that a late helper, which frees the loop, does not free the exception too.
        if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    }

private:
    std::size_t count_;
    const std::function<void(std::size_t)>& job_;
    Loop* outer_ = running;
    std::atomic<std::size_t> next_ = 0;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t unfinished_;
    std::vector<std::shared_ptr<Loop>> inner_;
    std::atomic<std::size_t> failed_at_;
    std::exception_ptr failure_;
};

thread_local bool in_background = false;

/// Its threads take the priority of the one that first asks for it.
template <bool Background>
boost::asio::thread_pool& pool_of(std::size_t helpers) {
    // Never destroyed: an instrument left open may still be using it while the process exits.
    static auto* const pool = new boost::asio::thread_pool(helpers);
    return *pool;
}

}  // namespace

void work_in_background() {
    // On Linux this concerns the thread alone.
    std::ignore = ::nice(10);
    in_background = true;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& job) {
    static const std::size_t threads = thread_count();
    boost::asio::thread_pool& pool = (in_background ? pool_of<true> : pool_of<false>)(threads - 1);
    const auto loop = std::make_shared<Loop>(count, job);
    for (std::size_t helper = 1; helper < std::min(threads, count); ++helper)
        boost::asio::post(pool, [loop] { loop->work(); });
    if (count > 1) Loop::offer(loop);
    loop->work();
    loop->finish();
}

}  // namespace albedo
