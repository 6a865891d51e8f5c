// What write_files knows of a path before it writes.
#pragma once

#include "lib/base/files.h"

namespace packer {

// The end of the links that start at `path`, whether a file is there or not.
Path follow_links(const Path& path);

// Throws the Error that write_files would for these paths, as far as that can be known without their contents.
void check_writable(const std::vector<Path>& paths);

}  // namespace packer
