#pragma once

#include <atomic>
#include <functional>
#include <string>

namespace packer {

// Counts the steps of a long piece of work, from any thread.
class Progress {
public:
    using Listener = std::function<void(const std::string& what, size_t done, size_t total)>;

    // Sets who hears of all progress. Call it before any work starts.
    static void listen(Listener listener) { listener_ = std::move(listener); }

    Progress(std::string what, size_t total) : what_(std::move(what)), total_(total) {}

    void advance(size_t steps = 1) {
        const size_t done = done_ += steps;
        if (listener_) listener_(what_, done, total_);
    }

private:
    static inline Listener listener_;
    std::string what_;
    size_t total_;
    std::atomic<size_t> done_ = 0;
};

}  // namespace packer
