#include "cli/watch.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "lib/base/system.h"
#include "lib/import/common/source.h"
#include "lib/import/import.h"
#include "lib/recipe/compile.h"

namespace packer {
namespace {

namespace fs = std::filesystem;

// The files that are there, by where links lead, with the time of their last change. Of a folder only the names of the
// models count, as the output may be written into it.
using Snapshot = std::map<Path, fs::file_time_type>;

bool is_there(const Path& file) { return !real_path(path_like({}, file)).empty(); }

Snapshot take_snapshot(const std::vector<Path>& paths) {
    Snapshot snapshot;
    std::error_code ignored;
    for (const Path& wanted : paths) {
        const Path path = real_path(path_like({}, wanted));
        if (path.empty()) continue;
        snapshot[path] = fs::is_directory(path, ignored) ? fs::file_time_type::min() : last_change_time(path);
        for (const fs::directory_entry& entry : fs::directory_iterator(path, ignored)) {
            if (entry.path().filename().string().starts_with('.')) continue;
            if (entry.is_directory(ignored) || is_importable(entry.path()) || is_recipe(entry.path()))
                snapshot.emplace(entry.path(), fs::file_time_type::min());
        }
    }
    return snapshot;
}

}  // namespace

Watcher::Watcher() {
    listen_for_files([this](const Path& file) { was_there_.emplace(file, is_there(file)); });
}

Watcher::~Watcher() { listen_for_files(nullptr); }

void Watcher::wait_for_change(std::vector<Path> paths, fs::file_time_type since) {
    constexpr std::chrono::milliseconds pause(100);
    const std::map<Path, bool> heard = std::exchange(was_there_, {});
    for (const auto& [file, was_there] : heard) paths.push_back(file);
    const Snapshot first = take_snapshot(paths);
    const auto now = fs::file_time_type::clock::now();
    bool changed =
        std::ranges::any_of(first, [&](const auto& file) { return file.second > since && file.second <= now; });
    for (const auto& [file, was_there] : heard) changed |= is_there(file) != was_there;
    for (Snapshot last = first;;) {
        std::this_thread::sleep_for(pause);
        const Snapshot next = take_snapshot(paths);
        if (changed && next == last) return;
        changed |= next != first;
        last = next;
    }
}

}  // namespace packer
