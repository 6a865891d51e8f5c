#pragma once

#include <vector>

#include "lib/base/files.h"

namespace packer {

// Returns when one of the files or folders has changed, come or gone since `since`, and its writer seems done.
void wait_for_change(const std::vector<Path>& paths, std::filesystem::file_time_type since);

}  // namespace packer
