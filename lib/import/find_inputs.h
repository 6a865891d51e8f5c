#pragma once

#include "lib/base/files.h"

namespace packer {

// Each path that is not a folder, and in order of name, the importable files within each that is. Hidden entries and
// links to folders are passed over. Throws an Error for a folder that has none.
std::vector<Path> find_inputs(const std::vector<Path>& paths);

}  // namespace packer
