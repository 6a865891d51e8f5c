#pragma once

#include <cstddef>
#include <functional>

namespace packer {

// Runs `work` with at most this many threads in its parallel_for calls; 0 means one for each core.
void with_jobs(unsigned jobs, const std::function<void()>& work);

// Calls `work(0)` to `work(count - 1)` in any order. Calls may nest. If some throw, the lowest index's exception comes
// out, so that messages do not depend on timing.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

}  // namespace packer
