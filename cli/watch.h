#pragma once

#include <map>
#include <vector>

#include "lib/base/files.h"

namespace packer {

// While one lives, it hears of the files that imports read or miss, also in a run that fails.
class Watcher {
public:
    Watcher();
    Watcher(const Watcher&) = delete;
    Watcher& operator=(const Watcher&) = delete;
    ~Watcher();

    // Returns when one of those, or of these files and folders, has changed, come or gone since `since`, and its writer
    // seems done.
    void wait_for_change(std::vector<Path> paths, std::filesystem::file_time_type since);

private:
    std::map<Path, bool> was_there_;  // as an import came to it
};

}  // namespace packer
