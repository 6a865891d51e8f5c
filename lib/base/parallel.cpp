#include "lib/base/parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <exception>
#include <mutex>

namespace packer {

void with_jobs(unsigned jobs, const std::function<void()>& work) {
    const int cores = tbb::this_task_arena::max_concurrency();
    tbb::task_arena(jobs ? int(std::min(jobs, unsigned(cores))) : cores).execute(work);
}

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
    std::mutex mutex;
    std::exception_ptr first_error;
    size_t first_index = count;
    tbb::parallel_for(size_t{0}, count, [&](size_t index) {
        try {
            work(index);
        } catch (...) {
            const std::lock_guard lock(mutex);
            if (index < first_index) {
                first_index = index;
                first_error = std::current_exception();
            }
        }
    });
    if (first_error) std::rethrow_exception(first_error);
}

}  // namespace packer
