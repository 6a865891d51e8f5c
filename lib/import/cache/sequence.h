// Finds the files of numbered frames.
#pragma once

#include <map>

#include "lib/base/files.h"

namespace packer::caches {

// Files of one folder whose names differ only in one number.
struct Sequence {
    Path folder;
    std::string name;               // what stands before the number, or else the folder's
    std::map<int64_t, Path> files;  // at least two
};

bool is_frame_file(const Path& path);

// `path` is any one frame, their folder, or a pattern with `*`, `####`, `%04d` or `$F4`.
Sequence find_sequence(const Path& path);

}  // namespace packer::caches
