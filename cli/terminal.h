#pragma once

#include <string>

namespace packer {

std::string version_text();

// From now on, if stderr is a terminal, work that has lasted a second shows how far it is.
void show_progress();

}  // namespace packer
