#pragma once

#include <string>

namespace packer {

// Text from a user's file as one line, with the control characters that a terminal would act on spelled out.
std::string printable(const std::string& text);

std::string version_text();

// From now on, if stderr is a terminal, work that has lasted a second shows how far it is.
void show_progress();

}  // namespace packer
