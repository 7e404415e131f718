#pragma once

#include <cstddef>
#include <functional>

namespace albedo {

/// Calls `job` once for each index below `count`, on the caller's thread and on the shared pool. May be
/// nested. Write results by index and reduce them afterwards, so that they do not depend on the number of
/// threads. After an exception the jobs not yet begun are skipped, and that of the lowest index is thrown
/// again.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& job);

/// From now on the calling thread, and the helpers of its loops, give way to other work.
void work_in_background();

}  // namespace albedo
