#include "lib/import/find_inputs.h"

#include <set>

#include "lib/base/error.h"
#include "lib/import/import.h"

namespace packer {

std::vector<Path> find_inputs(const std::vector<Path>& paths) {
    std::vector<Path> files;
    for (const Path& path : paths) {
        std::error_code ignored;
        if (!std::filesystem::is_directory(path, ignored)) {
            files.push_back(path);
            continue;
        }
        std::set<Path> found;
        for (std::filesystem::recursive_directory_iterator entry(path), end; entry != end; ++entry) {
            if (entry->path().filename().string().starts_with('.')) {
                entry.disable_recursion_pending();
            } else if (!entry->is_directory(ignored) && is_importable(entry->path())) {
                found.insert(entry->path());
            }
        }
        if (found.empty()) throw Error(path, "the folder has no models or clips");
        files.insert(files.end(), found.begin(), found.end());
    }
    return files;
}

}  // namespace packer
