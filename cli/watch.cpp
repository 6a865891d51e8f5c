#include "cli/watch.h"

#include <algorithm>
#include <set>
#include <thread>

#include "lib/import/import.h"
#include "lib/recipe/compile.h"

namespace packer {
namespace {

namespace fs = std::filesystem;

// Files with their times. Of a folder only the models count, as the output may be written into it.
using Snapshot = std::set<std::pair<Path, fs::file_time_type>>;

Snapshot take_snapshot(const std::vector<Path>& paths) {
    Snapshot snapshot;
    std::error_code ignored;
    for (const Path& path : paths) {
        if (!fs::is_directory(path, ignored)) snapshot.emplace(path, fs::last_write_time(path, ignored));
        for (const fs::directory_entry& entry : fs::directory_iterator(path, ignored)) {
            if (entry.is_directory(ignored) || is_importable(entry.path()) || is_recipe(entry.path()))
                snapshot.emplace(entry.path(), fs::file_time_type::min());
        }
    }
    return snapshot;
}

}  // namespace

void wait_for_change(const std::vector<Path>& paths, fs::file_time_type since) {
    constexpr std::chrono::milliseconds pause(100);
    const Snapshot first = take_snapshot(paths);
    const auto now = fs::file_time_type::clock::now();
    bool changed =
        std::ranges::any_of(first, [&](const auto& file) { return file.second > since && file.second <= now; });
    for (Snapshot last = first;;) {
        std::this_thread::sleep_for(pause);
        const Snapshot next = take_snapshot(paths);
        if (changed && next == last) return;
        changed |= next != first;
        last = next;
    }
}

}  // namespace packer
